#include "guards/PlainCopies.h"

#include "guards/CallGuards.h"
#include "guards/Clones.h"

#include <llvm/ADT/STLExtras.h>

namespace looplift::guards {
namespace {

using Kind = Guard::Kind;

/// With fewer outside its loops, the test of a body's copy would cost as much as it saves.
constexpr std::size_t FewestEditsOfBody = 4;

/// Finds the statements that would need more than guards on their own text.
class Burdens {
public:
  Burdens(const Context &context, const Summaries &summaries)
      : context(context), summaries(summaries) {}

  void addTo(Places &places) {
    for (const ir::HostFunction &function : context.program.functions) {
      const auto add = [&](std::size_t statement) {
        if (const auto position = function.statements[statement].position)
          places.add(*position);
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

  /// Guards in a callee would slow the plain copy as well, unless that calls a clone.
  bool isLight(const ir::HostCall &call, bool mayTakeGuards) {
    const CallGuards needs = guardCall(call, {.warm = true}, context, summaries, numbers);
    return needs.blanket == Blanket::None && !has(needs.traits, ~Traits::CallsUser) &&
           (mayTakeGuards || needs.guards.empty()) &&
           llvm::all_of(summaries.targetsOf(call), [&](std::size_t target) {
             return isLight(target, mayTakeGuards && call.name &&
                                        !context.program.functions[target].declarations.empty());
           });
  }

  bool isLight(std::size_t index, bool mayTakeGuards) {
    const ir::HostFunction &function = context.program.functions[index];
    const std::pair key(index, mayTakeGuards);
    if (light.try_emplace(key, !function.isUsers).second && function.isUsers)
      light[key] = llvm::none_of(function.accesses,
                                 [&](const ir::HostAccess &access) {
                                   return needsGuard(access) && !(mayTakeGuards && access.handle);
                                 }) &&
                   llvm::all_of(function.calls, [&](const ir::HostCall &call) {
                     return isLight(call, mayTakeGuards);
                   });
    return light[key];
  }

  const Context &context;
  const Summaries &summaries;
  RangeNumbers numbers;
  std::map<std::pair<std::size_t, bool>, bool> light;
};

/// The functions that may run many times: from a loop, or from code that is not the user's.
std::vector<bool> findFrequent(const Context &context, const Summaries &summaries,
                               const Reachability &reachability) {
  const std::vector<ir::HostFunction> &functions = context.program.functions;
  std::vector<bool> frequent(functions.size());
  for (bool changed = true; std::exchange(changed, false);)
    for (const auto [index, function] : llvm::enumerate(functions)) {
      const auto mark = [&](std::size_t target) {
        changed = changed || !frequent[target];
        frequent[target] = true;
      };
      if (function.name != "main" &&
          (reachability.isEntry(index) || (!function.isUsers && !function.isStartup) ||
           (function.isUsers && frequent[function.chosen])))
        mark(index);
      for (const ir::HostCall &call : function.calls)
        for (const std::size_t target : summaries.targetsOf(call))
          if (frequent[index] || function.statements[call.statement].inLoop || target == index)
            mark(target);
    }
  return frequent;
}

class Copier {
public:
  Copier(const Context &context, const Reachability &reachability, Guards &guards)
      : context(context), sites(context.sites.sites), reachability(reachability), guards(guards),
        repeats(context, guards, reachability.launchesAtAnyTime()),
        clones(context, repeats, guards), gains(clones.calls()) {
    for (const Guard &guard : llvm::make_first_range(guards.guards))
      if (guard.kind != Kind::Team)
        gains.add(guard.span.begin);
    for (const SiteText &site : sites)
      siteStarts.add(site.span.begin);
    launchingCalls.addStatements(context.program,
                                 std::bind_front(&Reachability::callsLaunch, &reachability));
  }

  /// Such a site does not cover its text after all.
  void dropCopiesThatLaunch() {
    std::erase_if(guards.twice,
                  [&](std::size_t index) { return launchingCalls.anyIn(sites[index].span); });
  }

  /// Only one that launches itself keeps its callees from launching, by a host-only period.
  void copySites() {
    for (const auto [index, site] : llvm::enumerate(sites))
      if (site.twoCopies && !site.coversText && repeats.allow(site.span) &&
          (site.launches || !launchingCalls.anyIn(site.span)))
        guards.twice.insert(index);
  }

  void copyLoops() {
    std::map<ir::Span, ir::Location, ir::OuterFirst> loops;
    std::set<ir::Span> excluded;
    for (const auto [index, function] : llvm::enumerate(context.program.functions))
      for (const auto [number, statement] : llvm::enumerate(function.statements))
        if (statement.isLoop && statement.span) {
          if (reachability.isWarm(index, number) &&
              !isSettled(index, number, function, guards, reachability))
            loops.emplace(*statement.span, statement.where);
          if (function.isConstexpr || reachability.holdsLaunch(index, number))
            excluded.insert(*statement.span);
        }
    ir::Anchor done;
    for (const auto &[span, where] : loops)
      if (done <= span.begin && !excluded.contains(span) && gainsByCopy(span) &&
          repeats.allow(span)) {
        copy({span, Kind::PlainCopy}, where);
        done = span.end;
      }
  }

  void copyBodies(const Summaries &summaries) {
    const std::vector<bool> frequent = findFrequent(context, summaries, reachability);
    const std::vector<bool> asks = reachability.findAskers();
    std::map<ir::Span, Body> bodies;
    for (const auto [index, function] : llvm::enumerate(context.program.functions))
      if (function.body) {
        Body &body = bodies[*function.body];
        body.where = function.statements[1].where;
        body.isFrequent |= frequent[index];
        body.mayRepeat &= function.mayRepeatBody && repeats.allow(*function.body);
        body.launches |= reachability.launches(index);
        body.mustAsk |= asks[index];
        body.isRoot |= reachability.isEntry(index);
      }
    findRoots(summaries, bodies);
    unsigned resting = 0;
    for (const auto &[span, body] : bodies) {
      if (!body.isFrequent || !body.mayRepeat)
        continue;
      if (!body.launches && gainsOutsideCopies(span) >= FewestEditsOfBody)
        copy({span, Kind::PlainCopy}, body.where);
      if (body.launches && body.isRoot &&
          (launchingCalls.anyIn(span) ||
           siteStarts.countIn(span) + gainsOutsideCopies(span) > FewestEditsOfBody))
        copy({span,
              Kind::RestingCopy,
              {body.mustAsk ? "for_good" : "for_now", std::to_string(++resting)}},
             body.where);
    }
  }

  void cloneCallees() {
    for (const std::size_t index : guards.twice)
      copies.push_back(sites[index].span);
    clones.addTo(guards, copies, reachability);
  }

private:
  /// What holds of the functions that share one.
  struct Body {
    ir::Location where;
    bool isFrequent = false;
    bool mayRepeat = true;
    bool launches = false;
    bool mustAsk = false;
    /// Some call to it has no copy that would go to its clone.
    bool isRoot = false;
  };

  void findRoots(const Summaries &summaries, std::map<ir::Span, Body> &bodies) const {
    const std::vector<ir::HostFunction> &functions = context.program.functions;
    for (const ir::HostFunction &caller : functions) {
      const Body *const own = caller.body ? &bodies.at(*caller.body) : nullptr;
      for (const ir::HostCall &call : caller.calls) {
        const bool isRenamed =
            own && own->isFrequent && own->mayRepeat && call.name && clones.calls().has(*call.name);
        for (const std::size_t target : summaries.targetsOf(call))
          if (functions[target].body) {
            Body &callee = bodies.at(*functions[target].body);
            callee.isRoot |= !isRenamed || (own->mustAsk && !callee.mustAsk);
          }
      }
    }
  }

  /// The guarded copy of a site that launches nothing more runs only while something is resident.
  [[nodiscard]] bool gainsByCopy(const ir::Span &loop) const {
    return gains.anyIn(loop) && llvm::none_of(guards.twice, [&](std::size_t index) {
             const SiteText &site = sites[index];
             return (site.coversText || !site.launches) && encloses(site.span, loop);
           });
  }

  [[nodiscard]] std::size_t gainsOutsideCopies(const ir::Span &body) const {
    std::set<ir::Span, ir::OuterFirst> inner(copies.begin(), copies.end());
    for (const std::size_t index : guards.twice)
      inner.insert(sites[index].span);
    std::size_t count = gains.countIn(body);
    ir::Anchor done;
    for (const ir::Span &span : inner)
      if (done <= span.begin && encloses(body, span)) {
        count -= gains.countIn(span);
        done = span.end;
      }
    return count;
  }

  void copy(const Guard &guard, const ir::Location &where) {
    guards.guards.try_emplace(guard, where);
    copies.push_back(guard.span);
  }

  const Context &context;
  const std::vector<SiteText> &sites;
  const Reachability &reachability;
  Guards &guards;
  Repeats repeats;
  Clones clones;
  /// Guards, and calls that lead to them.
  Places gains;
  Places launchingCalls;
  Places siteStarts;
  std::vector<ir::Span> copies;
};

} // namespace

std::set<std::size_t> chooseSitesToWriteTwice(const Context &context, const Summaries &summaries) {
  const Repeats repeats(context, {}, false);
  Places burdens;
  Burdens(context, summaries).addTo(burdens);
  std::set<std::size_t> chosen;
  for (const auto [index, site] : llvm::enumerate(context.sites.sites))
    if (site.twoCopies && site.coversText && !burdens.anyIn(site.span) && repeats.allow(site.span))
      chosen.insert(index);
  return chosen;
}

void addPlainCopies(const Context &context, const Summaries &summaries,
                    const Reachability &reachability, Guards &guards) {
  Copier copier(context, reachability, guards);
  copier.dropCopiesThatLaunch();
  if (!reachability.hooksLaunch()) {
    copier.copySites();
    copier.copyLoops();
    // That option is to test the guarded text.
    if (!context.options.everywhere)
      copier.copyBodies(summaries);
  }
  copier.cloneCallees();
}

} // namespace looplift::guards
