// Leaves the sums and extrema of a sweep in place to a second nest, so that the sweep can be waves.
//   for (i...) for (j...) { d = ...a[i-1][j]...a[i][j-1]...; a[i][j] += d; moved += fabs(d); }
// stores each `fabs(d)` in scratch memory, and the second nest adds those in the source's order.
#include "analysis/Work.h"
#include "transform/Copies.h"
#include "transform/Pass.h"
#include "transform/Rewriting.h"

#include <llvm/ADT/STLExtras.h>

namespace looplift::transform {
namespace {

using namespace ir;

/// Whether an iteration reaches each Reduce at most once, and it needs no more than its value.
bool hasSimpleResults(const Body &iteration) {
  bool simple = true;
  forEachStmt(iteration, [&](const Stmt &stmt) {
    simple = simple &&
             (stmt.kind == Stmt::Kind::Reduce ? !isStore(stmt) && stmt.body.empty()
                                              : !isLoop(stmt) || effectsOf(stmt).reduced.empty());
  });
  return simple;
}

Nests apart(const Nest &nest, const Loops &band) {
  const Body &iteration = band.back()->body;
  Body start;
  Body reduces;
  Nest sweep = nest;
  sweep.body = expanded(nest.body, [&](const Stmt &original, Stmt stmt) {
    if (&original == band.back())
      stmt.body.insert(stmt.body.begin(), start.begin(), start.end());
    if (stmt.kind != Stmt::Kind::Reduce)
      return Body{std::move(stmt)};
    const Expr term = cellForScalar(variable(stmt.target->name, stmt.value->type), band);
    Body stores{assign(term, std::exchange(stmt.value, term), stmt.where)};
    if (llvm::none_of(iteration, [&](const Stmt &listed) { return &listed == &original; })) {
      const Expr reached = cellForScalar(variable("reached", Type::Bool), band);
      start.push_back(assign(reached, boolean(false), stmt.where));
      stores.push_back(assign(reached, boolean(true), stmt.where));
      stmt = branch(reached, {stmt}, {}, stmt.where);
    }
    reduces.push_back(std::move(stmt));
    return stores;
  });
  sweep.finals.clear();

  Nest gather = rewritten(nest, [&](const Stmt &original, Stmt &stmt) {
    if (&original == band.back())
      stmt.body = reduces;
  });
  renewCounters(gather.body);
  return {share(std::move(sweep)), share(std::move(gather))};
}

} // namespace

Outcome delayResults(SiteIR site, Context &context) {
  return forEachNest(site, [&](const NestPtr &nest) -> NestOutcome {
    const auto mappingOf = [&](const NestPtr &one) {
      return std::get_if<analysis::Mapping>(&context.analyses.mapping(one, site));
    };
    const Loops band = bandOf(nest->body);
    const analysis::Mapping *before = mappingOf(nest);
    if (band.size() < 2 || resultsOf(*nest).empty() ||
        (before && analysis::guessIterations(before->loops) >= context.target.fewestThreads) ||
        !hasSimpleResults(band.back()->body) || !effectsOf(band.back()->body).left.empty() ||
        !llvm::all_of(band, [&](const Stmt *loop) {
          return context.analyses.accesses(nest).isRectangular(*loop);
        }))
      return unchanged(nest);
    Nests both = apart(*nest, band);
    const analysis::Mapping *waves = mappingOf(both[0]);
    return waves && waves->solved && mappingOf(both[1]) ? Proved(std::move(both)) : unchanged(nest);
  });
}

} // namespace looplift::transform
