#include "plan/Scalars.h"

#include "ir/Print.h"

#include <fmt/format.h>

namespace looplift::plan {

using namespace ir;
using analysis::Result;

Scalars::Scalars(const Part &part, const Division &division, Arithmetic arithmetic)
    : finals(part.readLater()), liveness(part.body, {}, finals) {
  for (const Expr final : finals) {
    std::optional<Result> found = liveness.atStart().contains(final)
                                      ? analysis::findReduction(part.body, final)
                                      : std::nullopt;
    if (!found || !part.initial.contains(final))
      continue;
    // In another order a product may overflow or underflow on the way, and lose all its digits.
    const bool isFragile = found->op == Op::Multiply && !division.anyOrder.contains(final);
    const bool keepsOrder =
        isFragile ? arithmetic != Arithmetic::Fast : arithmetic == Arithmetic::Exact;
    if (keepsOrder && found->kind == Result::Kind::Fold && isFloat(final->type)) {
      ordered[final] = found->op;
      continue;
    }
    reduced.insert(final);
    reduced.insert(found->companions.begin(), found->companions.end());
    results.push_back(std::move(*found));
  }
  for (const Expr final : finals)
    if (!reduced.contains(final))
      results.push_back({Result::Kind::Last, final});
}

std::optional<Refusal> Scalars::obstacleIn(const Stmt &loop) const {
  if (loop.kind != Stmt::Kind::For)
    return Refusal{Reason::UncountedLoop, loop.where,
                   "the number of iterations is not known when the loop starts"};
  const Effects effects = effectsOf(loop.body);
  if (!effects.left.empty())
    return Refusal{Reason::EarlyExit, loop.where, "the loop may be left before its end"};
  for (const Expr storage : effects.assigned) {
    // A thread runs the loop's head for each of its iterations, and keeps its results between them.
    const bool rereads = finals.contains(storage) && liveness.atStart().contains(storage);
    if (reduced.contains(storage) || (!rereads && !liveness.atHead(loop).contains(storage) &&
                                      !liveness.after(loop).contains(storage)))
      continue;
    Location where = loop.where;
    forEachStmt(loop.body, [&](const Stmt &stmt) {
      if (stmt.kind == Stmt::Kind::Assign && storageSetBy(stmt) == storage)
        where = stmt.where;
    });
    if (const auto fold = ordered.find(storage); fold != ordered.end())
      return Refusal{Reason::ExactArithmetic, where,
                     fmt::format("the {} '{}' must keep its order",
                                 fold->second == Op::Add ? "sum" : "product", describe(storage))};
    return Refusal{
        Reason::CarriedScalar, where,
        fmt::format("'{}' carries a value from one iteration to the next", describe(storage))};
  }
  return std::nullopt;
}

} // namespace looplift::plan
