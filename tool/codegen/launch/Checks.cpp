#include "codegen/launch/Checks.h"

#include "codegen/launch/Loads.h"
#include "ir/site/Checks.h"
#include "ir/site/Guesses.h"

namespace looplift::codegen {
namespace {

using namespace ir;

Nests nestsOf(std::span<const Launch> launches) {
  Nests nests;
  for (const Launch &launch : launches)
    for (const Box &box : launch.boxes)
      llvm::append_range(nests, box.nests);
  return nests;
}

bool onlyChecks(const Launch &launch) {
  return hasChecks(launch) && llvm::none_of(nestsOf({&launch, 1}), [](const NestPtr &nest) {
           const Effects effects = effectsOf(nest->body);
           return !effects.stored.empty() || !effects.reduced.empty() || usesScratch(nest->body) ||
                  !nest->owners.arrays.empty();
         });
}

/// The question whether these launches can be left out.
Code hasPassed(std::span<const Launch> launches, const SiteIR &site, Host &host) {
  ExprSet key;
  std::set<Array> arrays;
  for (const NestPtr &nest : nestsOf(launches)) {
    key.merge(parametersOf(nest->body));
    addStorage(nest->guard, key);
    for (const Expr entry : llvm::make_second_range(nest->initial))
      addStorage(entry, key);
    forEachCell(nest->body, [&](Expr cell) { arrays.insert(arrayOf(cell)); });
  }
  key.erase(site.speculation.hasFailed);
  Codes handles;
  for (const Array &array : arrays)
    handles.push_back(reference(host.arrays.at(array)));
  return method("launch", "hasPassed", {keyOf(key, host.spell), braces(handles)});
}

} // namespace

Code announceChecks(const SiteIR &site) {
  if (!mayLeaveEarly(site))
    return statement(method("launch", "checksPlan"));
  const char *exits = site.speculation.horizon        ? "Exits::Sought"
                      : site.speculation.isLikelyLeft ? "Exits::Likely"
                                                      : "Exits::Rare";
  return statement(method("launch", "speculate", {runtime(exits)}));
}

Codes prepareChecks(const SiteIR &site, Host &host) {
  if (speculativeLaunchesOf(site).empty())
    return {};
  std::set<Array> written;
  for (const NestPtr &nest : nestsOf(speculativeLaunchesOf(site)))
    forEachStmt(nest->body, [&](const Stmt &stmt) {
      if (isStore(stmt) && arrayOf(stmt.target).space == Space::Mirror)
        written.insert(arrayOf(stmt.target));
    });
  Codes code;
  for (const Array &array : written)
    code.push_back(statement(method(host.arrays.at(array), "mayBeUndone")));
  host.checks = host.spell.names.fresh("checks");
  code.push_back(declaration("const auto", host.checks, method("launch", "checks")));
  return code;
}

Codes startLaunches(const SiteIR &site, const std::vector<LaunchCode> &launches, Host &host,
                    const Codes &declined) {
  const std::span<const Launch> speculative = speculativeLaunchesOf(site);
  Codes code;
  for (std::size_t at = 0; at < launches.size(); ++at) {
    append(code, launches[at].start);
    if (hasWindows(site.launches[at]))
      code.push_back(ifThen(prefix(Op::Not, method("launch", "confirmGuesses")), declined));
    const bool isLast = at + 1 == speculative.size();
    if (hasChecks(site.launches[at]) && (isLast || !hasChecks(site.launches[at + 1])))
      code.push_back(ifThen(prefix(Op::Not, method("launch", "confirm")), declined));
    if (isLast && llvm::all_of(speculative, onlyChecks))
      code = {ifThen(prefix(Op::Not, hasPassed(speculative, site, host)), code)};
  }
  return code;
}

} // namespace looplift::codegen
