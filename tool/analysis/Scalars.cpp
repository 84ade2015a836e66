#include "analysis/Scalars.h"

#include "analysis/Reductions.h"
#include "ir/Wording.h"

#include <fmt/format.h>

namespace looplift::analysis {

using namespace ir;

std::optional<Refusal> Scalars::obstacleIn(const Stmt &loop) const {
  if (loop.kind != Stmt::Kind::For)
    return Refusal{Reason::UncountedLoop, loop.where,
                   "the number of iterations is not known when the loop starts"};
  const Effects effects = effectsOf(loop.body);
  if (!effects.left.empty())
    return Refusal{Reason::EarlyExit, loop.where, "the loop may be left before its end"};
  for (const Expr storage : effects.assigned)
    if (liveness.atHead(loop).contains(storage) || liveness.after(loop).contains(storage))
      return carried(storage, loop);
  return std::nullopt;
}

Refusal Scalars::carried(Expr storage, const Stmt &loop) const {
  Location where = loop.where;
  bool isResult = false;
  forEachStmt(loop.body, [&](const Stmt &stmt) {
    if (stmt.kind == Stmt::Kind::Assign && storageSetBy(stmt) == storage)
      where = stmt.where;
    isResult = isResult || (stmt.kind == Stmt::Kind::Reduce && stmt.value == storage);
  });
  // A fold that is a result, and was not made a Reduce, is one that must keep its order.
  if (isResult && isFloat(storage->type) && liveness.atStart().contains(storage))
    if (const auto fold = findReduction(body, storage);
        fold && fold->reduction.kind == Reduction::Kind::Fold)
      return {Reason::ExactArithmetic, where,
              fmt::format("the {} {} must keep its order",
                          fold->reduction.op == Op::Add ? "sum" : "product",
                          quoteForUser(storage).value_or("of its elements"))};
  return {Reason::CarriedScalar, where,
          quoteForUser(storage).value_or("a temporary") +
              " carries a value from one iteration to the next"};
}

} // namespace looplift::analysis
