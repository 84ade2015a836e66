// Marks the loops whose iterations get a thread each, and refuses a nest that has none.
//   for (k...) for (j...) for (i...) a[i][j][k] = a[i-1][j][k];      parallel k, parallel j, for i
// It trusts no earlier pass: the loops must prove independent in the nest as it now stands.
#include "analysis/Footprints.h"
#include "ir/Wording.h"
#include "ir/site/Checks.h"
#include "transform/Pass.h"
#include "transform/Rewriting.h"

#include <algorithm>

namespace looplift::transform {
namespace {

using namespace ir;
using analysis::Mapping;

/// Whether the host would have to fetch a field for them, and most likely in each step.
bool inspectsFields(const Premises &premises, const SiteIR &site) {
  return llvm::any_of(premises.inspectors, [&](const Inspector &inspector) {
    return llvm::any_of(inspector.steering, [&](const Array &array) {
      return llvm::any_of(site.arrays.at(array).loaded, isFloat);
    });
  });
}

NestOutcome parallelizeNest(const NestPtr &nest, const SiteIR &site, Context &context) {
  OrRefusal<Mapping> found = context.analyses.directMapping(nest, site);
  if (auto *refusal = std::get_if<Refusal>(&found))
    return std::move(*refusal);
  const auto &mapping = std::get<Mapping>(found);
  // A wavefront waits for the pass `skew`, since its footprints are best found as it is written.
  if (mapping.loops.empty() || mapping.solved)
    return unchanged(nest);

  const Expr condition =
      bothOf(nest->guard, mapping.condition) == nest->guard ? boolean(true) : mapping.condition;
  OrRefusal<Premises> premises =
      premisesOfReordering(nest, mapping.loops, condition, site, context, mapping.listed);
  analysis::Footprints::RowTests tests;
  if (const auto *inspected = std::get_if<Premises>(&premises);
      mapping.listed.empty() && (!inspected || inspectsFields(*inspected, site))) {
    analysis::Footprints footprints(*nest, context.analyses.accesses(nest), site);
    tests = footprints.assumeDistinctCells(mapping.loops);
    premises = std::move(footprints).finish();
    if (auto *assumed = std::get_if<Premises>(&premises))
      assumed->require(condition, Check::Risk::Dependent);
  }
  if (auto *refusal = std::get_if<Refusal>(&premises))
    return std::move(*refusal);
  Nest marked = *nest;
  marked.body = expanded(nest->body, [&](const Stmt &original, Stmt stmt) {
    const auto at = std::ranges::find(mapping.loops, &original);
    if (at != mapping.loops.end())
      stmt.schedule = {Schedule::Kind::Parallel, static_cast<int>(mapping.loops.end() - at) - 1};
    Body body;
    for (const Expr holds : tests[&original])
      body.push_back(threadCheck(holds, 0, stmt.where));
    body.push_back(std::move(stmt));
    return body;
  });
  if (condition != boolean(true))
    marked.remarks.push_back("if " + describeCheck(condition) +
                             " finds the iterations independent");
  if (!mapping.listed.empty())
    marked.remarks.emplace_back("if a check of its index lists finds the iterations independent");
  return Proved(Nests{share(std::move(marked))}, std::get<Premises>(std::move(premises)));
}

} // namespace

Outcome parallelize(SiteIR site, Context &context) {
  return forEachNest(site,
                     [&](const NestPtr &nest) { return parallelizeNest(nest, site, context); });
}

} // namespace looplift::transform
