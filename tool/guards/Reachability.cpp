#include "guards/Reachability.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

namespace looplift::guards {

using ir::HostCall;
using ir::HostFunction;

namespace {

bool liesIn(const ir::Span &span, const HostFunction &function, std::size_t number) {
  const ir::HostStatement &statement = function.statements[number];
  if (!statement.position)
    return statement.parent && liesIn(span, function, *statement.parent);
  return span.begin <= *statement.position && *statement.position < span.end;
}

/// A site that declines makes current what its text touches. A call in that text may launch again,
/// perhaps on a path that the site has assumed away.
void uncoverIfItLaunches(const ir::Span &text, const HostFunction &function,
                         const std::set<std::size_t> &launchingCalls, std::vector<bool> &covered) {
  const auto isInText = [&](std::size_t statement) { return liesIn(text, function, statement); };
  if (llvm::any_of(launchingCalls, isInText))
    for (const std::size_t statement : llvm::seq(covered.size()))
      covered[statement] = covered[statement] && !isInText(statement);
}

} // namespace

Reachability::Reachability(const Context &context, const Summaries &summaries,
                           const std::set<std::size_t> &twice)
    : context(context), summaries(summaries), functions(context.program.functions),
      flows(functions.size()), copies(functions.size()) {
  for (const auto [index, function] : llvm::enumerate(functions))
    copies[function.isUsers ? function.chosen : index].push_back(index);
  placeSites(twice);
  std::set<std::string> relays;
  for (const ir::LibraryCall &call : context.sites.calls)
    relays.insert(call.relay);
  for (auto [function, flow] : llvm::zip(functions, flows))
    flow.launches = flow.isRelay = relays.contains(function.name);
  findLaunches();
  for (auto [function, flow] : llvm::zip(functions, flows))
    for (const std::size_t site : flow.sites)
      uncoverIfItLaunches(context.sites.sites[site].span, function, flow.launchingCalls,
                          flow.covered);
  findWarmth();
}

void Reachability::placeSites(const std::set<std::size_t> &twice) {
  const std::vector<SiteText> &sites = context.sites.sites;
  std::multimap<ir::Anchor, std::size_t> starts;
  for (const auto [index, site] : llvm::enumerate(sites))
    starts.emplace(site.span.begin, index);
  for (auto [function, flow] : llvm::zip(functions, flows)) {
    flow.covered.resize(function.statements.size());
    std::optional<ir::Span> cover;
    for (const auto [number, statement] : llvm::enumerate(function.statements)) {
      if (!statement.position)
        continue;
      const auto [first, end] = starts.equal_range(*statement.position);
      for (const auto &[start, index] : llvm::make_range(first, end)) {
        flow.sites.push_back(index);
        if (sites[index].launches) {
          flow.launchingSites.insert(number);
          // To the expression round it, an operand is as a call that launches.
          for (const ir::HostStatement *inner = &statement; inner->isOperand;
               inner = &function.statements[*inner->parent]) {
            flow.launchingSites.insert(*inner->parent);
            flow.launchingCalls.insert(*inner->parent);
          }
          flow.firstLaunch = *flow.launchingSites.begin();
        }
        if (sites[index].coversText && !twice.contains(index) &&
            !(cover && encloses(*cover, sites[index].span)))
          cover = sites[index].span;
      }
      flow.covered[number] =
          cover && cover->begin <= *statement.position && *statement.position < cover->end;
    }
  }
}

bool Reachability::isEntry(std::size_t index) const {
  const HostFunction &function = functions[index];
  return function.hooksLibrary || (function.addressTaken && !function.isVirtual) ||
         (context.hasOutsiders() && (!function.symbol.empty() || function.isVirtual));
}

bool Reachability::launchesAtAnyTime() const {
  return hasLaunchingHook || has(summaries.programTraits(), Traits::StartsThread);
}

bool Reachability::mayHaveThreads() const {
  return context.hasOutsiders() ||
         has(summaries.programTraits(), Traits::StartsThread | Traits::Unseen);
}

bool Reachability::launches(const HostCall &call) const {
  return llvm::any_of(summaries.targetsOf(call),
                      [&](std::size_t target) { return flows[target].launches; }) ||
         mayCallBack(call);
}

bool Reachability::mayCallBack(const HostCall &call) const {
  return callbacksLaunch && call.kind != HostCall::Kind::OpenMP && !summaries.isConfined(call) &&
         has(summaries.inferred(call).traits, Traits::Unseen | Traits::CallsBack);
}

std::vector<bool> Reachability::findAskers() const {
  const std::vector<SiteText> &sites = context.sites.sites;
  std::vector<bool> asks;
  llvm::transform(flows, std::back_inserter(asks), std::mem_fn(&Flow::isRelay));
  const auto leadsToOne = [&](const HostCall &call) {
    return mayCallBack(call) ||
           llvm::any_of(summaries.targetsOf(call),
                        [&](std::size_t target) -> bool { return asks[target]; });
  };
  for (bool changed = llvm::any_of(sites, std::mem_fn(&SiteText::mustAsk)) ||
                      !context.sites.calls.empty();
       std::exchange(changed, false);)
    for (const auto [index, function] : llvm::enumerate(functions))
      if (!asks[index] && flows[index].launches &&
          (llvm::any_of(flows[index].sites,
                        [&](std::size_t site) { return sites[site].mustAsk; }) ||
           llvm::any_of(function.calls, leadsToOne)))
        changed = asks[index] = asks[function.isUsers ? function.chosen : index] = true;
  return asks;
}

bool Reachability::noteLaunches(std::size_t index) {
  Flow &flow = flows[index];
  for (const HostCall &call : functions[index].calls)
    if (!flow.launchingCalls.contains(call.statement) && launches(call)) {
      flow.launchingCalls.insert(call.statement);
      flow.firstLaunch = std::min(flow.firstLaunch.value_or(call.statement), call.statement);
    }
  if (!flow.firstLaunch || flow.launches)
    return false;
  flow.launches = true;
  if (functions[index].isUsers)
    flows[functions[index].chosen].launches = true;
  // What a lambda or an overrider does, code without a body may do.
  if ((isEntry(index) || functions[index].addressTaken) && functions[index].name != "main")
    callbacksLaunch = true;
  return true;
}

void Reachability::findLaunches() {
  for (bool changed = true; std::exchange(changed, false);)
    for (std::size_t index = functions.size(); index-- > 0;)
      changed = noteLaunches(index) || changed;
}

void Reachability::findWarmth() {
  hasLaunchingHook = llvm::any_of(llvm::seq(functions.size()), [&](std::size_t index) {
    return functions[index].hooksLibrary && flows[index].launches;
  });
  const bool always = context.options.everywhere || launchesAtAnyTime();
  std::vector<std::size_t> pending;
  const auto warm = [&](std::size_t function) {
    for (const std::size_t copy : copies[function])
      if (!std::exchange(flows[copy].warm, true))
        pending.push_back(copy);
  };
  for (const auto [index, function] : llvm::enumerate(functions)) {
    // An exception runs destructors that no call names.
    if (always || function.addressTaken || function.isDestructor ||
        (isEntry(index) && function.name != "main"))
      warm(index);
    if (flows[index].launches)
      pending.push_back(index);
  }
  // The initialiser of a static local runs with its function, which lists the same calls.
  while (!pending.empty()) {
    const std::size_t index = pending.back();
    pending.pop_back();
    for (const HostCall &call : functions[index].calls)
      if (isWarm(index, call))
        llvm::for_each(summaries.targetsOf(call), warm);
  }
}

const std::vector<std::size_t> &Reachability::sitesOf(std::size_t function) const {
  return flows[function].sites;
}

bool Reachability::callsLaunch(std::size_t function, std::size_t statement) const {
  return flows[function].launchingCalls.contains(statement);
}

bool isWithin(const HostFunction &function, std::size_t statement, std::size_t outer) {
  std::optional<std::size_t> inner = statement;
  while (inner && inner != outer)
    inner = function.statements[*inner].parent;
  return inner.has_value();
}

bool Reachability::holdsLaunch(std::size_t function, std::size_t statement) const {
  // Statements are numbered in order, so the first that follows is inside if any is.
  const auto holds = [&](const std::set<std::size_t> &launching, std::size_t first) {
    const auto next = launching.lower_bound(first);
    return next != launching.end() && isWithin(functions[function], *next, statement);
  };
  return holds(flows[function].launchingSites, statement + 1) ||
         holds(flows[function].launchingCalls, statement);
}

bool Reachability::isCovered(std::size_t function, std::size_t statement) const {
  return flows[function].covered[statement];
}

bool Reachability::isWarm(std::size_t function, std::size_t statement) const {
  const Flow &flow = flows[function];
  return !flow.covered[statement] &&
         (flow.warm || (flow.firstLaunch &&
                        *flow.firstLaunch <= functions[function].statements[statement].horizon));
}

bool Reachability::isWarm(std::size_t function, const HostCall &call) const {
  return isWarm(function, call.statement) ||
         (call.deferred && flows[function].firstLaunch && !isCovered(function, call.statement));
}

bool Reachability::isRecursive(std::size_t function) const {
  std::set<std::size_t> reached;
  std::vector<std::size_t> pending{function};
  while (!pending.empty()) {
    const std::size_t caller = pending.back();
    pending.pop_back();
    for (const HostCall &call : functions[caller].calls)
      for (const std::size_t target : summaries.targetsOf(call))
        if (reached.insert(target).second)
          pending.push_back(target);
  }
  return reached.contains(functions[function].chosen);
}

} // namespace looplift::guards
