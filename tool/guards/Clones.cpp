#include "guards/Clones.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace looplift::guards {
namespace {

using ir::HostFunction;

std::optional<ir::Anchor> startOf(const HostFunction &function) {
  return function.isUsers && function.statements.size() > 1 ? function.statements[1].position
                                                            : std::nullopt;
}

bool holds(const ir::Span &span, const ir::Anchor &place) {
  return span.begin <= place && place < span.end;
}

} // namespace

bool isSettled(std::size_t index, std::size_t statement, const HostFunction &function,
               const Guards &guards, const Reachability &reachability) {
  for (std::optional<std::size_t> outer = statement; outer;
       outer = function.statements[*outer].parent) {
    const std::optional<ir::Span> &span = function.statements[*outer].span;
    if (!span || reachability.holdsLaunch(index, *outer))
      continue;
    const auto next = guards.guards.lower_bound({*span, Guard::Kind::UnseenBlock});
    if (next != guards.guards.end() && next->first.span == *span &&
        next->first.kind == Guard::Kind::UnseenBlock)
      return true;
  }
  return false;
}

Clones::Clones(const Context &context, const Repeats &repeats, const Guards &guards)
    : context(context), functions(context.program.functions) {
  for (const auto [index, function] : llvm::enumerate(functions))
    if (const std::optional<ir::Anchor> start = startOf(function))
      sharers[*start].push_back(index);
  findFunctions(repeats);
  findCalls();
  keepThoseThatGain(guards);
}

void Clones::findFunctions(const Repeats &repeats) {
  for (const std::vector<std::size_t> &group : llvm::make_second_range(sharers)) {
    const HostFunction &first = functions[group.front()];
    Clone clone{.name = first.name.substr(first.name.rfind(':') + 1)};
    const auto join = [&](std::size_t index) {
      const HostFunction &function = functions[index];
      clone.declarations.insert(function.declarations.begin(), function.declarations.end());
      // Another definition may take the place of a shared library's.
      const bool isFinal = !context.options.open || function.symbol.empty() || function.isWeak;
      return isFinal && !function.declarations.empty() && !function.isCoroutine &&
             function.declarations.front() == first.declarations.front();
    };
    if (llvm::all_of(group, join) &&
        llvm::all_of(clone.declarations, [&](const ir::HostDeclaration &declaration) {
          return repeats.allow(declaration.text);
        }))
      candidates.emplace(first.declarations.front().text, std::move(clone));
  }
}

void Clones::findCalls() {
  std::set<ir::Anchor> doubtful;
  for (const auto [index, function] : llvm::enumerate(functions))
    for (const ir::HostCall &call : function.calls) {
      if (!call.name)
        continue;
      const HostFunction &callee = functions[call.callee];
      const ir::Span definition =
          callee.declarations.empty() ? ir::Span() : callee.declarations.front().text;
      Call &entry = named.try_emplace(*call.name, Call{definition}).first->second;
      entry.uses.emplace_back(index, &call);
      // A default argument is not the caller's own text, and a clone follows its original.
      if (!function.body || !holds(*function.body, *call.name) || entry.callee != definition ||
          !candidates.contains(definition) || holds(definition, *call.name))
        doubtful.insert(*call.name);
    }
  std::erase_if(named, [&](const auto &entry) {
    const auto callers = llvm::make_first_range(entry.second.uses);
    return doubtful.contains(entry.first) || !startOf(functions[*callers.begin()]) ||
           !llvm::equal(callers, sharers.at(*startOf(functions[*callers.begin()])));
  });
}

Places Clones::callsLeadingTo(Places places) const {
  Places calls;
  for (bool changed = true; std::exchange(changed, false);)
    for (const auto &[place, call] : named)
      if (!calls.has(place) && places.anyIn(call.callee)) {
        calls.add(place);
        places.add(place);
        changed = true;
      }
  return calls;
}

void Clones::keepThoseThatGain(const Guards &guards) {
  Places edits;
  for (const Guard &guard : llvm::make_first_range(guards.guards))
    edits.add(guard.span.begin);
  Places sites;
  for (const SiteText &site : context.sites.sites) {
    edits.add(site.span.begin);
    sites.add(site.span.begin);
  }
  gaining = callsLeadingTo(edits);
  skippingSites = callsLeadingTo(sites);
  std::erase_if(named, [&](const auto &entry) { return !gaining.has(entry.first); });
}

bool Clones::needsNoGuards(std::size_t caller, const ir::HostCall &call, const Guards &guards,
                           const Reachability &reachability) const {
  const HostFunction &function = functions[caller];
  if (!function.statements[call.statement].inLoop || reachability.launches(call))
    return false;
  // A profile names the sites that nothing else would account for.
  return reachability.isCovered(caller, call.statement) ||
         (!reachability.isWarm(caller, call) && !skippingSites.has(*call.name)) ||
         (!reachability.launchesAtAnyTime() &&
          isSettled(caller, call.statement, function, guards, reachability));
}

void Clones::addTo(Guards &guards, const std::vector<ir::Span> &copies,
                   const Reachability &reachability) const {
  std::vector<ir::Span> pending = copies;
  std::map<ir::Span, std::size_t> numbers;
  std::map<std::string, unsigned> namesakes;
  const auto rename = [&](const ir::Anchor &place, const Call &call) -> Rename & {
    const auto [number, isNew] = numbers.try_emplace(call.callee, guards.clones.size());
    if (isNew) {
      Clone &clone = guards.clones.emplace_back(candidates.at(call.callee));
      const unsigned count = ++namesakes[clone.name];
      clone.prefix = count > 1 ? fmt::format("looplift_plain{}_", count) : "looplift_plain_";
      pending.push_back(call.callee);
    }
    return guards.renames.try_emplace(place, Rename{number->second}).first->second;
  };
  for (const auto &[place, call] : named)
    if (llvm::all_of(call.uses, [&](const auto &use) {
          return needsNoGuards(use.first, *use.second, guards, reachability);
        }))
      rename(place, call).inPlace = true;
  while (!pending.empty()) {
    const ir::Span text = pending.back();
    pending.pop_back();
    for (const auto &[place, call] :
         llvm::make_range(named.lower_bound(text.begin), named.lower_bound(text.end)))
      rename(place, call);
  }
}

} // namespace looplift::guards
