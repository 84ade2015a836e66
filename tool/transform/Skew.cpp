// Runs a nest whose loops are all serial in waves, each of the iterations on one diagonal.
//   for (i...) for (j...) a[i][j] = a[i-1][j] + a[i][j-1];
//   for wave, in waves { parallel i { along = wave - i; if (0 <= along < n) { j = along; ... } } }
#include "transform/Pass.h"
#include "transform/Rewriting.h"

#include <algorithm>

namespace looplift::transform {
namespace {

using namespace ir;
using analysis::Mapping;

Nest skewed(const Nest &nest, const Mapping &mapping) {
  const Expr wave = variable("wave", Type::I64);
  Polynomial along = Polynomial::atom(wave);
  Polynomial waves = polynomialOf(tripCount(*mapping.solved));
  for (std::size_t at = 0; at < mapping.loops.size(); ++at) {
    along = along - (polynomialOf(iterationOf(*mapping.loops[at])) * mapping.weights[at]);
    waves += (polynomialOf(tripCount(*mapping.loops[at])) - 1) * mapping.weights[at];
  }

  Nest result = nest;
  Body body = expanded(nest.body, [&](const Stmt &original, Stmt stmt) {
    if (const auto at = std::ranges::find(mapping.loops, &original); at != mapping.loops.end())
      stmt.schedule = {Schedule::Kind::Parallel, static_cast<int>(mapping.loops.end() - at) - 1};
    if (&original != mapping.solved)
      return Body{std::move(stmt)};
    const Expr iteration = variable("along", Type::I64);
    const Expr reached = binary(Op::GreaterEqual, iteration, constant(0));
    Stmt once = oneIteration(stmt, iteration);
    once.value = binary(Op::And, reached, once.value);
    return Body{assign(iteration, along.toExpr(), stmt.where), std::move(once)};
  });
  result.body = {
      counted(wave, constant(0), waves.toExpr(), std::move(body), mapping.loops[0]->where)};
  result.body[0].endLine = mapping.loops[0]->endLine;
  result.body[0].schedule.kind = Schedule::Kind::Waves;
  return result;
}

} // namespace

Outcome skew(SiteIR site, Context &context) {
  return forEachNest(site, [&](const NestPtr &nest) -> NestOutcome {
    if (!hasLoop(nest->body) || !parallelLoopsOf(*nest).empty())
      return unchanged(nest);
    const auto mapping = std::get<Mapping>(context.analyses.directMapping(nest, site));
    OrRefusal<Premises> premises =
        premisesOfReordering(nest, mapping.allLoops(), boolean(true), site, context);
    if (auto *refusal = std::get_if<Refusal>(&premises))
      return std::move(*refusal);
    return Proved(Nests{share(skewed(*nest, mapping))}, std::get<Premises>(std::move(premises)));
  });
}

} // namespace looplift::transform
