#include "guards/Placement.h"

#include "guards/Causes.h"
#include "guards/Exposure.h"
#include "guards/Scopes.h"

#include <llvm/ADT/STLExtras.h>

namespace looplift::guards {
namespace {

using ir::HostCall;
using ir::HostStatement;
using Kind = Guard::Kind;

/// The frames that LOOPLIFT_HOLD has in C.
constexpr unsigned heldLimit = 24;
/// The accesses and the bytes for which one guard does better than one on each.
constexpr std::size_t fewestOfBlock = 4;
constexpr std::int64_t largestBlock = 1024;

class Placer {
public:
  Placer(std::size_t index, const Analyses &analyses, RangeNumbers &numbers, Guards &out)
      : index(index), analyses(analyses), context(analyses.context),
        reachability(analyses.reachability), function(context.program.functions[index]),
        statements(function.statements), numbers(numbers), out(out) {}

  bool run() {
    for (const HostCall &call : function.calls)
      callsIn[call.statement].push_back(&call);
    // A construct comes before the calls inside it, which may then need nothing.
    for (const HostCall &call : function.calls)
      placeCall(call);
    std::map<std::size_t, std::size_t> needy;
    for (const auto &[statement, calls] : callsIn)
      needy[statement] = calls.size();
    for (const ir::HostAccess &access : function.accesses)
      needy[access.statement] += needOf(access) ? 1 : 0;
    const std::set<const ir::HostAccess *> served = guardElements();
    for (const ir::HostAccess &access : function.accesses)
      if (const std::optional<Mode> mode = needOf(access); mode && !served.contains(&access))
        placeAccess(access, *mode, needy[access.statement] == 1 && isWhole(access.statement));
    scopeSites();
    return complete;
  }

private:
  void add(Guard guard, std::size_t statement) {
    out.guards.try_emplace(std::move(guard), statements[statement].where);
  }

  /// Whether all that its expression does is listed under this statement.
  [[nodiscard]] bool isWhole(std::size_t statement) const {
    return !statements[statement].isOperand &&
           (statement + 1 == statements.size() || !statements[statement + 1].isOperand);
  }

  /// Whether nothing is resident while it runs.
  [[nodiscard]] bool isSettled(std::size_t statement) const {
    return llvm::any_of(settled,
                        [&](std::size_t outer) { return isWithin(function, statement, outer); });
  }

  [[nodiscard]] std::optional<Mode> needOf(const ir::HostAccess &access) const {
    if (!reachability.isWarm(index, access.statement) || !context.isMirrorable(access.origin) ||
        isSettled(access.statement))
      return std::nullopt;
    return context.need(context.touchOf(access));
  }

  /// Puts one guard at the start for the many accesses to a small block. Returns those.
  std::set<const ir::HostAccess *> guardElements() {
    if (!function.body || reachability.launches(index) || reachability.launchesAtAnyTime() ||
        context.options.everywhere)
      return {};
    std::map<std::string, std::vector<const ir::HostAccess *>> blocks;
    for (const ir::HostAccess &access : function.accesses)
      if (access.element && access.handle && encloses(*function.body, access.handle->span) &&
          needOf(access))
        blocks[access.element->base].push_back(&access);
    std::set<const ir::HostAccess *> served;
    for (const auto &[base, accesses] : blocks) {
      const auto [first, last] = std::ranges::minmax(
          accesses, {}, [](const ir::HostAccess *access) { return access->element->index; });
      const std::int64_t count = last->element->index - first->element->index + 1;
      if (accesses.size() < fewestOfBlock || count * first->element->bytes > largestBlock)
        continue;
      add({*function.body,
           Kind::Elements,
           {llvm::any_of(accesses, std::mem_fn(&ir::HostAccess::writes)) ? "WRITE" : "READ", base,
            std::to_string(first->element->index), std::to_string(count)}},
          1);
      served.insert(accesses.begin(), accesses.end());
    }
    return served;
  }

  /// `alone`: nothing else in its statement could read the old value.
  void placeAccess(const ir::HostAccess &access, Mode mode, bool alone) {
    const bool held = mode == Mode::Write && reachability.callsLaunch(index, access.statement) &&
                      (access.assignment || !access.reads);
    if (!access.handle ||
        (held && (function.isConstexpr || (!context.isOnlyCxx(function) && !access.assignment)))) {
      const ir::Location &where = statements[access.statement].where;
      cover(access.statement, blanketFor(mode),
            {where, "an access", "an access here has no text that can take a guard",
             "write it out in full, outside any macro"});
      return;
    }
    if (held && !context.isOnlyCxx(function))
      add({*access.assignment, Kind::Hold}, access.statement);
    const bool overwrites = mode == Mode::Write && access.replaces && alone;
    add(guardObject(*access.handle, overwrites ? Mode::Overwrite : mode, held), access.statement);
  }

  /// The threads of a region that lends its loops join their master's scope.
  bool placeLending(const HostCall &call) {
    if (!analyses.teams.lends(index, call))
      return false;
    add({*statements[call.statement].span,
         Kind::Lending,
         {causeOf(call, {.culprit = "OpenMP"}, false, context.program).literal()}},
        call.statement);
    add({*call.directive.text,
         Kind::Member,
         {call.directive.sharesByDefault ? "looplift_lent" : "looplift_find_team()"}},
        call.statement);
    return true;
  }

  /// A directive within a team of which no thread but the master launches, and whose text takes
  /// guards like any other.
  [[nodiscard]] bool onlyOrdersGuards(const HostCall &call) const {
    using Role = ir::HostDirective::Role;
    const ir::HostDirective &directive = call.directive;
    const bool isSharedOrCritical =
        (directive.role == Role::Shared && directive.isListed) || directive.role == Role::Critical;
    if (!isSharedOrCritical || analyses.teams.isAmongLaunchers(index, call.statement))
      return false;
    const auto isInHeader = [&](const auto &part) {
      return !takesGuards(part.statement) && isWithin(function, part.statement, call.statement);
    };
    return llvm::all_of(llvm::make_filter_range(function.calls, isInHeader),
                        [&](const HostCall &inner) { return isPlainInTeam(inner); }) &&
           llvm::none_of(llvm::make_filter_range(function.accesses, isInHeader),
                         [&](const ir::HostAccess &access) { return needOf(access).has_value(); });
  }

  [[nodiscard]] bool isPlainInTeam(const HostCall &call) const {
    if (call.kind == HostCall::Kind::OpenMP)
      return call.directive.isListed;
    RangeNumbers unused;
    const CallGuards needs = guardCall(call, {.warm = true}, context, analyses.summaries, unused);
    return needs.blanket == Blanket::None && !has(needs.traits, ~Traits::CallsUser) &&
           (needs.guards.empty() || takesGuards(call.statement));
  }

  /// A parallel construct that launches nothing, and whose text can say all that it touches.
  [[nodiscard]] bool isGuardedTeam(const HostCall &call) const {
    const auto isInside = [&](const auto &part) {
      return isWithin(function, part.statement, call.statement);
    };
    return statements[call.statement].isLoop && statements[call.statement].span &&
           reachability.isWarm(index, call) && !isSettled(call.statement) &&
           !reachability.holdsLaunch(index, call.statement) && !reachability.launchesAtAnyTime() &&
           llvm::all_of(llvm::make_filter_range(function.calls, isInside),
                        [&](const HostCall &inner) { return isPlainInTeam(inner); }) &&
           llvm::all_of(llvm::make_filter_range(function.accesses, isInside),
                        [&](const ir::HostAccess &access) {
                          return !needOf(access) ||
                                 (access.handle && takesGuards(access.statement));
                        });
  }

  /// The header of a directive's loop must keep its form.
  [[nodiscard]] bool takesGuards(std::size_t statement) const {
    return !statements[statement].isBound;
  }

  /// Whether it is a directive that needs no more than the guards on its text.
  bool placeTeam(const HostCall &call) {
    if (call.kind != HostCall::Kind::OpenMP)
      return false;
    if ((team && isWithin(function, call.statement, *team)) || placeLending(call) ||
        onlyOrdersGuards(call))
      return true;
    if (!isGuardedTeam(call))
      return false;
    team = call.statement;
    add({*statements[call.statement].span,
         Kind::Team,
         {causeOf(call, {.culprit = "OpenMP"}, false, context.program).literal()}},
        call.statement);
    return true;
  }

  /// Whether it is a call to unseen code for which the exposed memory is enough. Such a call may
  /// be a lock, so the threads that it orders must not have mirrors of their own.
  bool placeConfined(const HostCall &call, CallSetting setting) {
    if (!analyses.summaries.isConfined(call) || launchesAmongThreads(analyses))
      return false;
    if (!setting.warm || analyses.summaries.exposure() == Exposure::None)
      return true;
    if (setting.launches || !call.span || function.isConstexpr)
      return false;
    const Cause cause = causeOfConfined(call, context.program);
    report(call.statement, Blanket::Unseen, cause);
    add({*call.span, Kind::Exposed, {cause.literal()}}, call.statement);
    return true;
  }

  void placeCall(const HostCall &call) {
    if (analyses.summaries.exposure() == Exposure::Named)
      for (Guard &guard : exposuresOf(call, context))
        add(std::move(guard), call.statement);
    if (reachability.isCovered(index, call.statement) || placeTeam(call))
      return;
    const CallSetting setting{
        reachability.isWarm(index, call) && (call.deferred || !isSettled(call.statement)),
        reachability.callsLaunch(index, call.statement), comesLast(call) && isWhole(call.statement),
        reachability.launches(call)};
    if (placeConfined(call, setting))
      return;
    CallGuards needs = guardCall(call, setting, context, analyses.summaries, numbers);
    if (!canHold(call, needs)) {
      if (llvm::any_of(needs.guards, isLasting))
        needs.traits |= Traits::SharesAll;
      needs.guards.clear();
      needs.blanket = Blanket::Unseen;
    }
    const Blanket blanket = setting.warm ? blanketOf(call, needs, setting) : Blanket::None;
    if (const HostCall *wait = analyses.teams.findWait(index, call);
        wait && blanket != Blanket::None)
      coverCall(call, blanket, causeOfWait(call, *wait));
    else if (blanket != Blanket::None)
      coverCall(call, blanket,
                causeOf(call, needs, meetsThreads(call, needs.traits), context.program));
    if (needs.held > 0 && !needs.guards.empty() && !context.isOnlyCxx(function) && call.span)
      add({*call.span, Kind::Hold}, call.statement);
    for (Guard &guard : needs.guards) {
      if (guard.kind == Kind::Formulas)
        out.formulas[guard.span.begin.file].insert(needs.formulas);
      add(std::move(guard), call.statement);
    }
    markCall(call, needs.traits, setting.warm);
  }

  [[nodiscard]] bool canHold(const HostCall &call, const CallGuards &needs) const {
    if (needs.held == 0)
      return true;
    // A recursive call among the arguments would mix its parts with these.
    const bool reenters =
        needs.hasRanges &&
        llvm::any_of(function.calls,
                     [&](const HostCall &other) {
                       return other.statement == call.statement &&
                              has(analyses.summaries.inferred(other).traits, Traits::CallsUser);
                     }) &&
        reachability.isRecursive(index);
    return !reenters && !function.isConstexpr &&
           (context.isOnlyCxx(function) || (call.span && needs.held <= heldLimit)) &&
           (call.kind != HostCall::Kind::Elements ||
            !reachability.holdsLaunch(index, call.statement));
  }

  /// Whether every other call of its statement is among its arguments.
  [[nodiscard]] bool comesLast(const HostCall &call) const {
    return llvm::all_of(callsIn.at(call.statement), [&](const HostCall *other) {
      return other == &call || (call.span && other->span && *call.span != *other->span &&
                                encloses(*call.span, *other->span));
    });
  }

  [[nodiscard]] bool meetsThreads(const HostCall &call, Traits traits) const {
    const bool onlySignals = analyses.handlers.isHandler(index) ||
                             (analyses.handlers.usesFlag(call) &&
                              !has(analyses.summaries.programTraits(), Traits::StartsThread));
    return has(traits, Traits::Synchronises) && reachability.mayHaveThreads() && !onlySignals;
  }

  [[nodiscard]] Blanket blanketOf(const HostCall &call, const CallGuards &needs,
                                  CallSetting setting) const {
    if (has(needs.traits, Traits::Unseen) || meetsThreads(call, needs.traits) ||
        (has(needs.traits, Traits::Exits) && analyses.readAtExit))
      return Blanket::Unseen;
    const Blanket blanket = has(needs.traits, Traits::ReadsAll)
                                ? std::max(needs.blanket, Blanket::ReadAll)
                                : needs.blanket;
    return blanket == Blanket::ReadAll && setting.launches ? Blanket::Unseen : blanket;
  }

  void markCall(const HostCall &call, Traits traits, bool warm) {
    const auto mark = [&](Kind kind) {
      const bool hasText = call.span && !function.isConstexpr;
      if (hasText)
        add({*call.span, kind}, call.statement);
      return hasText;
    };
    if (has(traits, Traits::ReadsClock) && warm && !analyses.handlers.isHandler(index))
      mark(Kind::Wait);
    if (has(traits, Traits::Jumps) && !mark(Kind::Jump))
      complete = false;
    if (has(traits, Traits::StartsRequest) && !mark(Kind::StartRequest))
      complete = false;
    // A stream does not show when it wakes the thread at its other end.
    const bool shares = has(traits, Traits::SharesAll) ||
                        (has(traits, Traits::OpensPipe) && analyses.summaries.keepsPointers());
    if (shares && mark(Kind::ShareAll))
      out.copies.push_back(sharingBy(call, context.program));
    else if (shares)
      out.sharing = sharingBy(call, context.program);
  }

  void report(std::size_t statement, Blanket blanket, const Cause &cause) {
    const auto isFallback = [&](std::size_t number) {
      const SiteText &site = context.sites.sites[number];
      const std::optional<ir::Anchor> &position = statements[statement].position;
      return site.hasChecks && position && site.span.begin <= *position &&
             *position < site.span.end;
    };
    if (!cause.explanation.empty() && llvm::none_of(reachability.sitesOf(index), isFallback))
      out.copies.push_back({cause.where, cause.explanation, cause.remedy,
                            blanket == Blanket::Unseen,
                            statements[statement].inLoop || context.isCalledInLoop(index)});
  }

  void coverCall(const HostCall &call, Blanket blanket, const Cause &cause) {
    const HostStatement &statement = statements[call.statement];
    if (call.span && !function.isConstexpr) {
      report(call.statement, blanket, cause);
      add({*call.span,
           blanket == Blanket::Unseen ? Kind::Unseen : Kind::ReadAll,
           {cause.literal()}},
          call.statement);
    } else if (!call.deferred) {
      cover(call.statement, blanket, cause);
    } else if (statement.span && context.isOnlyCxx(function) && function.body &&
               !reachability.launches(call)) {
      report(call.statement, Blanket::Unseen, cause);
      add({*statement.span, Kind::SettleAtEnd, {cause.literal()}}, call.statement);
    } else if (statement.parent) {
      cover(*statement.parent, Blanket::Unseen, cause);
    } else {
      complete = false;
    }
  }

  /// Makes everything current for a statement, or for the nearest one round it that allows it.
  void cover(std::size_t number, Blanket blanket, const Cause &cause) {
    const HostStatement &statement = statements[number];
    const bool launches = reachability.holdsLaunch(index, number);
    if (!statement.span || function.isConstexpr || (statement.isDeclaration && launches)) {
      if (statement.parent)
        cover(*statement.parent, blanket, cause);
      else
        complete = false;
      return;
    }
    const bool unseen = blanket == Blanket::Unseen || launches;
    report(number, unseen ? Blanket::Unseen : blanket, cause);
    if (statement.isDeclaration) {
      add({*statement.span, unseen ? Kind::Settle : Kind::ReadAllFirst, {cause.literal()}}, number);
      return;
    }
    add({*statement.span, unseen ? Kind::UnseenBlock : Kind::ReadAllBlock, {cause.literal()}},
        number);
    if (unseen)
      suspended.push_back(*statement.span);
    if (unseen && !launches)
      settled.push_back(number);
  }

  /// A site needs a scope of its own where its function's is missing or suspended. So does an
  /// operand, at whose end the holds of its expression are guarded again.
  void scopeSites() {
    for (const std::size_t number : reachability.sitesOf(index)) {
      const SiteText &site = context.sites.sites[number];
      const auto suspends = [&](const ir::Span &block) {
        return encloses(block, site.span) && block != site.span;
      };
      if (site.launches &&
          (site.form != ir::SiteForm::Statement || !function.body ||
           !encloses(*function.body, site.span) || llvm::any_of(suspended, suspends)))
        add({site.span, Kind::SiteScope}, 1);
    }
  }

  std::size_t index;
  const Analyses &analyses;
  const Context &context;
  const Reachability &reachability;
  const ir::HostFunction &function;
  const std::vector<HostStatement> &statements;
  RangeNumbers &numbers;
  Guards &out;

  std::map<std::size_t, std::vector<const HostCall *>> callsIn; ///< By statement.
  std::vector<ir::Span> suspended;
  std::vector<std::size_t> settled;
  std::optional<std::size_t> team; ///< The latest construct that has a Team guard.
  bool complete = true;
};

} // namespace

bool placeGuards(std::size_t function, const Analyses &analyses, RangeNumbers &numbers,
                 Guards &guards) {
  return Placer(function, analyses, numbers, guards).run();
}

} // namespace looplift::guards
