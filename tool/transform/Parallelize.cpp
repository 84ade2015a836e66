// Marks the loops whose iterations get a thread each, and refuses a nest that has none.
//   for (k...) for (j...) for (i...) a[i][j][k] = a[i-1][j][k];      parallel k, parallel j, for i
// It trusts no earlier pass: the loops must prove independent in the nest as it now stands.
#include "ir/Wording.h"
#include "transform/Pass.h"
#include "transform/Rewriting.h"

#include <algorithm>

namespace looplift::transform {
namespace {

using namespace ir;
using analysis::Mapping;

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
  if (auto *refusal = std::get_if<Refusal>(&premises))
    return std::move(*refusal);
  Nest marked = rewritten(*nest, [&](const Stmt &original, Stmt &stmt) {
    const auto at = std::ranges::find(mapping.loops, &original);
    if (at != mapping.loops.end())
      stmt.schedule = {Schedule::Kind::Parallel, static_cast<int>(mapping.loops.end() - at) - 1};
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
