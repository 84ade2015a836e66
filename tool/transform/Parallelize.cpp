// Marks the loops whose iterations get a thread each, and refuses a nest that has none.
//   for (k...) for (j...) for (i...) a[i][j][k] = a[i-1][j][k];      parallel k, parallel j, for i
// It trusts no earlier pass: the loops must prove independent in the nest as it now stands.
#include "transform/Pass.h"
#include "transform/Rewriting.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace looplift::transform {
namespace {

using namespace ir;
using analysis::Mapping;

/// The formula is isl's, and of no use to a reader. The launch code has it in full.
std::string describeCondition(Expr condition) {
  constexpr std::size_t MostNames = 4;
  ExprSet variables;
  addStorage(condition, variables);
  std::set<std::string> distinct;
  for (const Expr variable : variables)
    if (!variable->name.empty())
      distinct.insert("'" + variable->name + "'");
  std::vector<std::string> names(distinct.begin(), distinct.end());
  if (names.size() > MostNames) {
    names.resize(MostNames);
    names.back() = "others";
  }
  return fmt::format("if a check{}{} at launch finds the iterations independent",
                     names.empty() ? "" : " of ", fmt::join(names, ", "));
}

NestOutcome parallelizeNest(const NestPtr &nest, const SiteIR &site, Context &context) {
  OrRefusal<Mapping> found = context.analyses.directMapping(nest, site);
  if (auto *refusal = std::get_if<Refusal>(&found))
    return std::move(*refusal);
  const auto &mapping = std::get<Mapping>(found);
  // A wavefront waits for the pass `skew`, since its footprints are best found as it is written.
  if (mapping.loops.empty() || mapping.solved)
    return unchanged(nest);

  OrRefusal<Premises> premises =
      premisesOfReordering(nest, mapping.loops, mapping.condition, site, context);
  if (auto *refusal = std::get_if<Refusal>(&premises))
    return std::move(*refusal);
  Nest marked = rewritten(*nest, [&](const Stmt &original, Stmt &stmt) {
    const auto at = std::ranges::find(mapping.loops, &original);
    if (at != mapping.loops.end())
      stmt.schedule = {Schedule::Kind::Parallel, static_cast<int>(mapping.loops.end() - at) - 1};
  });
  if (mapping.condition != boolean(true))
    marked.remarks.push_back(describeCondition(mapping.condition));
  return Proved(Nests{share(std::move(marked))}, std::get<Premises>(std::move(premises)));
}

} // namespace

Outcome parallelize(SiteIR site, Context &context) {
  return forEachNest(site,
                     [&](const NestPtr &nest) { return parallelizeNest(nest, site, context); });
}

} // namespace looplift::transform
