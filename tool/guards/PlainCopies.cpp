#include "guards/PlainCopies.h"

#include "guards/CallGuards.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Regex.h>

namespace looplift::guards {
namespace {

using Kind = Guard::Kind;

bool isRepeatable(const ir::Span &span, const ir::UserFile &file) {
  static const llvm::Regex unique(
      "(static|thread|thread_local|_Pragma|asm|asm__)([^_a-zA-Z0-9]|$)");
  const auto isUnique = [](llvm::StringRef text) { return unique.match(text); };
  const llvm::StringRef text =
      llvm::StringRef(file.bytes).slice(span.begin.offset, span.end.offset);
  const auto expansions = llvm::make_range(file.expansions.lower_bound(span.begin.offset),
                                           file.expansions.lower_bound(span.end.offset));
  return span.begin.token < 0 && span.end.token < 0 && !text.contains('#') && !isUnique(text) &&
         llvm::all_of(
             expansions,
             [&](const auto &entry) {
               return entry.second.faithful && llvm::none_of(entry.second.tokens, isUnique);
             });
}

bool holdsAny(const ir::Span &span, const std::set<ir::Anchor> &anchors) {
  const auto next = anchors.lower_bound(span.begin);
  return next != anchors.end() && *next < span.end;
}

bool canCopy(const ir::Span &span, const std::set<ir::Anchor> &obstacles, const Context &context) {
  return !holdsAny(span, obstacles) && isRepeatable(span, context.program.files[span.begin.file]);
}

/// Adds the place of each statement for which `test(function, statement)` holds.
void addStatements(const Context &context, llvm::function_ref<bool(std::size_t, std::size_t)> test,
                   std::set<ir::Anchor> &into) {
  for (const auto [index, function] : llvm::enumerate(context.program.functions))
    for (const auto [number, statement] : llvm::enumerate(function.statements))
      if (statement.position && test(index, number))
        into.insert(*statement.position);
}

/// Where text begins that no copy may hold: a label, or another function.
std::set<ir::Anchor> uniqueTextOf(const Context &context) {
  std::set<ir::Anchor> anchors;
  const auto isUnique = [&](std::size_t index, std::size_t number) {
    const ir::HostFunction &function = context.program.functions[index];
    const ir::HostStatement &statement = function.statements[number];
    return !statement.parent || statement.isLabelled || function.isConstexpr;
  };
  addStatements(context, isUnique, anchors);
  return anchors;
}

std::map<ir::Span, ir::Location> loopsOf(const ir::HostProgram &program) {
  std::map<ir::Span, ir::Location> loops;
  for (const ir::HostFunction &function : program.functions)
    for (const ir::HostStatement &statement : function.statements)
      if (statement.isLoop && statement.span)
        loops.emplace(*statement.span, statement.where);
  return loops;
}

/// Finds the statements that would need more than guards on their own text.
class Burdens {
public:
  Burdens(const Context &context, const Summaries &summaries)
      : context(context), summaries(summaries) {}

  void addTo(std::set<ir::Anchor> &anchors) {
    for (const ir::HostFunction &function : context.program.functions) {
      const auto add = [&](std::size_t statement) {
        if (const auto position = function.statements[statement].position)
          anchors.insert(*position);
      };
      if (!function.isUsers)
        continue;
      for (const ir::HostAccess &access : function.accesses)
        if (!access.handle && needsGuard(access))
          add(access.statement);
      for (const ir::HostCall &call : function.calls)
        if (!isLight(call, true))
          add(call.statement);
    }
  }

private:
  [[nodiscard]] bool needsGuard(const ir::HostAccess &access) const {
    return context.isMirrorable(access.origin) && context.need(context.touchOf(access));
  }

  /// Guards in a callee would slow the plain copy as well.
  bool isLight(const ir::HostCall &call, bool mayTakeGuards) {
    const CallGuards needs = guardCall(call, {.warm = true}, context, summaries, numbers);
    return needs.blanket == Blanket::None && !has(needs.traits, ~Traits::CallsUser) &&
           (mayTakeGuards || needs.guards.empty()) &&
           llvm::all_of(summaries.targetsOf(call),
                        [&](std::size_t target) { return isBare(target); });
  }

  bool isBare(std::size_t index) {
    const ir::HostFunction &function = context.program.functions[index];
    if (bare.try_emplace(index, !function.isUsers).second && function.isUsers)
      bare[index] =
          llvm::none_of(function.accesses,
                        [&](const auto &access) { return needsGuard(access); }) &&
          llvm::all_of(function.calls, [&](const auto &call) { return isLight(call, false); });
    return bare[index];
  }

  const Context &context;
  const Summaries &summaries;
  RangeNumbers numbers;
  std::map<std::size_t, bool> bare;
};

} // namespace

std::set<std::size_t> chooseSitesToWriteTwice(const Context &context, const Summaries &summaries) {
  std::set<ir::Anchor> obstacles = uniqueTextOf(context);
  Burdens(context, summaries).addTo(obstacles);
  std::set<std::size_t> chosen;
  for (const auto [index, site] : llvm::enumerate(context.sites.sites))
    if (site.twoCopies && site.coversText && canCopy(site.span, obstacles, context))
      chosen.insert(index);
  return chosen;
}

void addPlainCopies(const Context &context, const Reachability &reachability, Guards &guards) {
  std::set<ir::Anchor> obstacles = uniqueTextOf(context);
  std::set<ir::Anchor> gains;
  for (const auto &[guard, where] : guards.guards)
    (isLasting(guard) ? obstacles : gains).insert(guard.span.begin);
  for (const auto [index, site] : llvm::enumerate(context.sites.sites))
    if (site.twoCopies && !site.coversText && canCopy(site.span, obstacles, context))
      guards.twice.insert(index);

  addStatements(context, std::bind_front(&Reachability::callsLaunch, &reachability), obstacles);
  for (const SiteText &site : context.sites.sites)
    obstacles.insert(site.span.begin);
  // The guarded copy of a site that launches nothing more runs only while something is resident.
  const auto hasCopy = [&](const ir::Span &loop) {
    return llvm::any_of(guards.twice, [&](std::size_t index) {
      const SiteText &site = context.sites.sites[index];
      return (site.coversText || !site.launches) && encloses(site.span, loop);
    });
  };
  ir::Anchor done;
  for (const auto &[span, where] : loopsOf(context.program))
    if (done <= span.begin && holdsAny(span, gains) && !hasCopy(span) &&
        canCopy(span, obstacles, context)) {
      guards.guards.try_emplace({span, Kind::PlainCopy}, where);
      done = span.end;
    }
}

} // namespace looplift::guards
