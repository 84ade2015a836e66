#include "sites/FewResults.h"

#include "analysis/Reductions.h"
#include "analysis/Work.h"

#include <llvm/ADT/STLExtras.h>

namespace looplift::sites {
namespace {

using namespace ir;

/// A shorter loop does not pay for a launch and a wait.
constexpr std::int64_t LongLoop = 4096;

/// Whether it gathers results in scalars, or in cells that it does not choose.
bool reduces(const Stmt &loop) {
  const ExprSet assigned = effectsOf(loop).assigned;
  Body spelled = loop.body;
  analysis::spellOutExtrema(spelled, assigned);
  bool found = llvm::any_of(
      assigned, [&](Expr scalar) { return analysis::findReduction(spelled, scalar).has_value(); });
  forEachStmt(loop.body, [&](const Stmt &stmt) {
    found = found || (isStore(stmt) && !mentionsAny(stmt.target, assigned));
  });
  return found;
}

bool hasLongReduction(const NestPtr &nest) {
  const Loops threads = parallelLoopsOf(*nest);
  if (threads.size() != 1 || threads[0] != nest->body.data() || asInteger(tripCount(*threads[0])))
    return false;
  const analysis::Variance variance(nest->body);
  // A loop of about the outer one's length is not long where that is short.
  const auto isLong = [&](const Stmt &loop) {
    return variance.isRectangular(loop) &&
           asInteger(tripCount(loop)).value_or(LongLoop) >= LongLoop &&
           !(polynomialOf(tripBound(loop)) - polynomialOf(tripBound(*threads[0]))).asConstant();
  };
  return llvm::any_of(threads[0]->body, [&](const Stmt &stmt) {
    return stmt.kind == Stmt::Kind::For && !hasLoop(stmt.body) && isLong(stmt) && reduces(stmt);
  });
}

/// Data decide the length of its threads, so a few of them may hold all the work.
bool countsItsAdditions(const NestPtr &nest) {
  bool found = false;
  forEachStmt(nest->body,
              [&](const Stmt &stmt) { found = found || (isOrderedAddition(stmt) && stmt.limit); });
  return found;
}

} // namespace

bool mayHaveFewResults(const SiteIR &plan) {
  return llvm::any_of(plan.nests(), hasLongReduction) ||
         llvm::any_of(plan.nests(), countsItsAdditions);
}

} // namespace looplift::sites
