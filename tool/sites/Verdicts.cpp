#include "sites/Verdicts.h"

#include "analysis/Work.h"

#include <fmt/format.h>

#include <algorithm>

namespace looplift::sites {
namespace {

using namespace ir;

bool callsAny(const Statement &statement, const Outline &outline,
              const std::set<const Function *> &functions) {
  for (const Sequence &child : statement.children)
    for (const Statement &inner : child.statements)
      if (callsAny(inner, outline, functions))
        return true;
  return std::ranges::any_of(
      statement.callees, [&](std::size_t callee) { return functions.contains(&outline[callee]); });
}

/// A time loop round launches only encloses sites, so it gives way to the refusals within it.
std::vector<Verdict> ownRefusals(std::vector<Refused> refused, const std::vector<Site> &sites,
                                 const Outline &outline) {
  std::set<const Function *> launching;
  for (const Site &site : sites)
    if (site.kind == Site::Kind::Single || site.kind == Site::Kind::Enclosing)
      launching.insert(site.function);
  std::vector<Verdict> verdicts;
  while (!refused.empty()) {
    Refused last = std::move(refused.back());
    refused.pop_back();
    const bool launches = last.holdsSites || callsAny(*last.nest, outline, launching);
    if (launches && !last.holdsSites)
      std::ranges::move(last.within, std::back_inserter(refused));
    if (launches)
      last.verdict.refusal->cause += ", so the nests within are launched " + last.trips;
    if (!launches || last.sweeps)
      verdicts.push_back(std::move(last.verdict));
  }
  std::ranges::reverse(verdicts);
  return verdicts;
}

/// A loop over the few blocks of a domain seldom has enough iterations.
std::string describeYielding(const Site &site, const Nest &nest) {
  return site.yieldsBelow && parallelLoopsOf(nest).size() == 1
             ? fmt::format("; with under {} threads, the nests within are launched instead",
                           *site.yieldsBelow)
             : "";
}

} // namespace

bool onlyPrepares(const Nest &nest) {
  bool prepares = usesScratch(nest.body) && nest.finals.empty();
  forEachStmt(nest.body, [&](const Stmt &stmt) {
    prepares = prepares && (!isStore(stmt) || arrayOf(stmt.target).space == Space::Scratch);
  });
  return prepares;
}

std::vector<Verdict> verdictsOf(const std::vector<Site> &sites, std::vector<Refused> refused,
                                const Outline &outline) {
  std::map<Location, Verdict> verdicts;
  for (const Site &site : sites) {
    for (const NestPtr &nest : site.plan.nests()) {
      const std::vector<NestName> names = namesOf(*nest);
      if (names.empty() || nest->onlyChecks || site.kind == Site::Kind::HostOnly ||
          (nest->remarks.empty() && onlyPrepares(*nest)))
        continue;
      Verdict verdict{names[0].where,
                      names[0].endLine,
                      site.function->name,
                      {},
                      describe(*nest) + site.conditions + describeYielding(site, *nest),
                      site.name};
      for (const auto &[operations, loops] : analysis::countOperations(nest->body)) {
        verdict.operations += operations;
        verdict.depth = std::max<unsigned>(verdict.depth, site.depth + loops.size());
      }
      verdicts.try_emplace(verdict.where, verdict);
    }
  }
  for (const Verdict &verdict : ownRefusals(std::move(refused), sites, outline))
    verdicts.try_emplace(verdict.where, verdict);
  std::vector<Verdict> all;
  all.reserve(verdicts.size());
  for (auto &[where, verdict] : verdicts)
    all.push_back(std::move(verdict));
  return all;
}

} // namespace looplift::sites
