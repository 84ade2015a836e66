#include "normalize/UsualCase.h"

#include "ir/site/Nest.h"
#include "normalize/Passes.h"
#include "normalize/Signs.h"

#include <llvm/ADT/STLExtras.h>

namespace looplift::normalize {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

bool comparesCount(Expr test) {
  return test->op == Op::Equal && sizeOf(test[0]->type) == 8 && hasLoad(test) &&
         (asInteger(test[0]) > 0 || asInteger(test[1]) > 0);
}

void assumeRanks(Body &body) {
  const Signs signs(body);
  body = expanded(body, [&](const Stmt &, Stmt stmt) {
    Body result;
    ExprMap holding;
    const auto note = [&](Expr part) {
      const bool chooses = part->op == Op::Select && isInteger(part->type) &&
                           comparesCount(part[0]) && signs.isSteady(part[0]) &&
                           !signs.isSteady(part[1]);
      if (chooses && holding.try_emplace(part[0], boolean(true)).second)
        result.push_back(require(part[0], stmt.where));
      return !chooses;
    };
    for (const Expr operand : operandsOf(stmt))
      explore(operand, note);
    rewriteOperands(stmt, [&](Expr operand) { return substitute(operand, holding); });
    result.push_back(std::move(stmt));
    return result;
  });
}

bool onlyGathers(const Stmt &loop) {
  if (loop.kind != Kind::For || hasLoop(loop.body))
    return false;
  const Effects effects = effectsOf(loop);
  return effects.stored.empty() && effects.left.empty();
}

/// A loop that gathers several cells a trip, and lies in no other. Null if there is none.
const Stmt *findWideSum(const Body &body) {
  for (const Stmt &stmt : body) {
    if (onlyGathers(stmt) && stmt.step > 1)
      return &stmt;
    if (stmt.kind != Kind::If)
      continue;
    for (const Body *arm : {&stmt.body, &stmt.otherwise})
      if (const Stmt *found = findWideSum(*arm))
        return found;
  }
  return nullptr;
}

/// All the statements of one call of a library have the place of that call.
Body assumeLongSums(const Body &body) {
  Body result;
  for (const Stmt &stmt : body) {
    const Stmt *then = stmt.kind == Kind::If ? findWideSum(stmt.body) : nullptr;
    const Stmt *otherwise = stmt.kind == Kind::If ? findWideSum(stmt.otherwise) : nullptr;
    const Stmt *sum = then != nullptr ? then : otherwise;
    if (sum == nullptr || (then != nullptr && otherwise != nullptr) || sum->where != stmt.where) {
      result.push_back(stmt);
      continue;
    }
    result.push_back(
        require(then != nullptr ? stmt.value : unary(Op::Not, stmt.value), stmt.where));
    append(result, assumeLongSums(then != nullptr ? stmt.body : stmt.otherwise));
  }
  return result;
}

Body unrollRemainders(const Body &body) {
  Body result;
  const Stmt *sum = nullptr;
  for (const Stmt &stmt : body) {
    if (onlyGathers(stmt) && stmt.step > 1)
      sum = &stmt;
    if (!onlyGathers(stmt) || stmt.step != 1 || sum == nullptr || sum->where != stmt.where ||
        mentionsAny(stmt.value, effectsOf(stmt).assigned) ||
        mentionsAny(stmt.limit, effectsOf(stmt).assigned)) {
      result.push_back(stmt);
      continue;
    }
    result.push_back(require(binary(Op::Less, tripBound(stmt), constant(sum->step)), stmt.where));
    for (std::int64_t trip = 0; trip + 1 < sum->step; ++trip) {
      const Expr counter = binary(Op::Add, stmt.value, integer(stmt.target->type, trip));
      result.push_back(
          branch(withinLimit(stmt, counter), iterationAt(stmt, counter), {}, stmt.where));
    }
  }
  return result;
}

} // namespace

bool assumeUsualCase(Region &region) {
  const Body before = region.body;
  assumeRanks(region.body);
  region.body = unrollRemainders(assumeLongSums(region.body));
  return region.body != before;
}

} // namespace looplift::normalize
