#include "guards/Teams.h"

#include <llvm/ADT/STLExtras.h>

namespace looplift::guards {

using ir::HostCall;
using Role = ir::HostDirective::Role;

Teams::Teams(const Context &context, const Summaries &summaries, const Reachability &reachability)
    : context(context), summaries(summaries), reachability(reachability),
      functions(context.program.functions), facts(functions.size()),
      amongLaunchers(functions.size()), apart(functions.size()) {
  for (bool changed = llvm::any_of(context.sites.sites, std::mem_fn(&SiteText::byTeam));
       std::exchange(changed, false);)
    for (std::size_t index = functions.size(); index-- > 0;) {
      Facts found = factsOf(index, std::nullopt);
      found.wait = facts[index].wait ? facts[index].wait : found.wait;
      changed = changed || found != facts[index];
      facts[index] = found;
    }
  findLaunchers();
}

Teams::Facts Teams::factsOf(std::size_t function, std::optional<std::size_t> within) const {
  const ir::HostFunction &own = functions[function];
  Facts found;
  for (const std::size_t number : reachability.sitesOf(function)) {
    const SiteText &site = context.sites.sites[number];
    found.meets |= site.byTeam && (!within || encloses(*own.statements[*within].span, site.span));
  }
  for (const HostCall &call : own.calls) {
    if ((within && !isWithin(own, call.statement, *within)) ||
        reachability.isCovered(function, call.statement))
      continue;
    // The waits within a site have been lowered, and are for its own earlier iterations.
    const bool mayWait = llvm::none_of(reachability.sitesOf(function), [&](std::size_t number) {
      const SiteText &site = context.sites.sites[number];
      const std::optional<ir::Anchor> &position = own.statements[call.statement].position;
      return site.byTeam && position && site.span.begin <= *position && *position < site.span.end;
    });
    const bool isDirective = call.kind == HostCall::Kind::OpenMP;
    const Role role = call.directive.role;
    bool polls = isDirective && (role == Role::Critical || role == Role::Atomic);
    const HostCall *wait = nullptr;
    for (const std::size_t target : summaries.targetsOf(call)) {
      found.meets |= facts[target].meets;
      polls |= facts[target].polls;
      wait = wait ? wait : facts[target].wait;
    }
    if ((isDirective && role == Role::Other) ||
        (own.isUsers && has(summaries.inferred(call).traits, Traits::Synchronises)) ||
        (polls && isInLoopOnHost(function, call.statement)))
      wait = &call;
    found.polls |= mayWait && polls;
    found.wait = found.wait || !mayWait ? found.wait : wait;
  }
  return found;
}

/// One that need not be the same for all threads, since it holds no directive that all must reach.
bool Teams::isInLoopOnHost(std::size_t function, std::size_t statement) const {
  const std::vector<ir::HostStatement> &statements = functions[function].statements;
  for (std::optional<std::size_t> outer = statement; outer; outer = statements[*outer].parent)
    if (statements[*outer].isLoop && !reachability.holdsLaunch(function, *outer))
      return true;
  return false;
}

const HostCall *Teams::findWait(std::size_t function, const HostCall &call) const {
  if (!call.directive.text || !functions[function].statements[call.statement].span)
    return nullptr;
  const Facts inner = factsOf(function, call.statement);
  return inner.meets ? inner.wait : nullptr;
}

bool Teams::lends(std::size_t function, const HostCall &call) const {
  if (!call.directive.text || !call.directive.isListed ||
      !functions[function].statements[call.statement].span ||
      reachability.isCovered(function, call.statement))
    return false;
  // Its threads would pass several barriers to find their master, each time that it begins.
  const std::vector<ir::HostStatement> &statements = functions[function].statements;
  const std::optional<std::size_t> parent = statements[call.statement].parent;
  if (!call.directive.sharesByDefault &&
      ((parent && statements[*parent].inLoop) || context.isCalledInLoop(function)))
    return false;
  const Facts inner = factsOf(function, call.statement);
  return inner.meets && !inner.wait;
}

bool Teams::launchesApart(std::size_t function, const HostCall &call) const {
  const Role role = call.directive.role;
  return call.kind == HostCall::Kind::OpenMP &&
         (role == Role::Team || role == Role::Other || context.hasOutsiders()) &&
         !reachability.isCovered(function, call.statement) &&
         reachability.holdsLaunch(function, call.statement) && !lends(function, call);
}

void Teams::findLaunchers() {
  for (const auto [index, function] : llvm::enumerate(functions)) {
    amongLaunchers[index] = context.hasOutsiders() || reachability.launchesAtAnyTime() ||
                            (reachability.isEntry(index) && function.name != "main");
    for (const HostCall &call : function.calls)
      if (launchesApart(index, call))
        apart[index].push_back(call.statement);
  }
  for (bool changed = true; std::exchange(changed, false);)
    for (const auto [index, function] : llvm::enumerate(functions))
      for (const HostCall &call : function.calls)
        if (isAmongLaunchers(index, call.statement))
          for (const std::size_t target : summaries.targetsOf(call))
            if (!amongLaunchers[target])
              changed = amongLaunchers[target] = true;
}

bool Teams::isAmongLaunchers(std::size_t function, std::size_t statement) const {
  const ir::HostFunction &own = functions[function];
  return amongLaunchers[function] || (own.isUsers && amongLaunchers[own.chosen]) ||
         llvm::any_of(apart[function],
                      [&](std::size_t outer) { return isWithin(own, statement, outer); });
}

} // namespace looplift::guards
