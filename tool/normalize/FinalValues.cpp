// for i in [0, n) { ...; j = m; }      for i in [0, n) { ... }  if (0 < n) j = m;
// Shared counters thus leave the nests, and their final values need no word from the device.
#include "ir/Address.h"
#include "normalize/Passes.h"

#include <algorithm>

namespace looplift::normalize {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

class Sinker {
public:
  Sinker(const Stmt &loop, const ExprSet &changing)
      : counter(loop.target), effects(effectsOf(loop.body)), stores(loop, changing) {}

  /// Whether the statement leaves in its last iteration what all iterations together leave, and
  /// nothing in the loop sees it.
  [[nodiscard]] bool canSink(const Stmt &stmt, const ExprSet &assignedElsewhere) const {
    if (!effects.left.empty() || !stmt.value || mentionsAny(stmt.value, effects.assigned) ||
        stores.disturb(stmt.value))
      return false;
    if (stmt.kind == Kind::If)
      return stmt.otherwise.empty() && !mentions(stmt.value, counter) &&
             std::ranges::all_of(
                 stmt.body, [&](const Stmt &inner) { return canSink(inner, assignedElsewhere); });
    return stmt.kind == Kind::Assign && stmt.target->op == Op::Variable &&
           !effects.read.contains(stmt.target) && !assignedElsewhere.contains(stmt.target) &&
           !(isFloat(stmt.target->type) && hasLoad(stmt.value));
  }

private:
  Expr counter;
  Effects effects;
  Stores stores;
};

/// `k = m; ...; k = k - n;` becomes `k = m; ...; k = m - n;`, if `m` and `n` are the same in every
/// iteration. The loop then no longer reads `k`.
void spellOutInvariants(Stmt &loop, const ExprSet &changing) {
  constexpr int LargestValue = 100;
  const ExprSet assigned = effectsOf(loop).assigned;
  const Stores stores(loop, changing);
  ExprMap known;
  for (Stmt &stmt : loop.body) {
    const bool counts = stmt.kind == Kind::Assign && stmt.target->op == Op::Variable &&
                        isInteger(stmt.target->type);
    const Expr value = counts ? substitute(stmt.value, known) : Expr();
    for (const Expr storage : effectsOf(stmt).assigned)
      known.erase(storage);
    if (value && !mentionsAny(value, assigned) && !stores.disturb(value) &&
        treeSize(value, LargestValue) < LargestValue)
      known[stmt.target] = stmt.value = value;
  }
}

/// Whether the bounds are after the loop what they were before it.
bool keepsItsBounds(const Stmt &loop, const ExprSet &changing) {
  const ExprSet assigned = effectsOf(loop).assigned;
  const Stores stores(loop, changing);
  return std::ranges::none_of(operandsOf(loop), [&](Expr bound) {
    return mentionsAny(bound, assigned) || stores.disturb(bound);
  });
}

/// Takes out of the loop's body what can run after it, and gives that.
Body takeFinalValues(Stmt &loop, const ExprSet &changing) {
  const Sinker sinker(loop, changing);
  Body sunk;
  ExprSet assignedLater;
  for (auto stmt = loop.body.end(); stmt != loop.body.begin();) {
    --stmt;
    if (sinker.canSink(*stmt, assignedLater)) {
      sunk.insert(sunk.begin(), std::move(*stmt));
      stmt = loop.body.erase(stmt);
    } else {
      assignedLater.merge(effectsOf(*stmt).assigned);
    }
  }
  substitute(sunk, {{loop.target, lastCounter(loop)}});
  return sunk;
}

} // namespace

void sinkFinalValues(Body &body) {
  const ExprSet changing = effectsOf(body).assigned;
  forEachBody(body, [&](Body &list) {
    for (auto stmt = list.begin(); stmt != list.end(); ++stmt) {
      if (stmt->kind != Kind::For || !keepsItsBounds(*stmt, changing))
        continue;
      spellOutInvariants(*stmt, changing);
      if (Body sunk = takeFinalValues(*stmt, changing); !sunk.empty())
        stmt = list.insert(
            stmt + 1, branch(withinLimit(*stmt, stmt->value), std::move(sunk), {}, stmt->where));
    }
  });
}

} // namespace looplift::normalize
