#include "normalize/Iteration.h"

#include "ir/Effort.h"

namespace looplift::normalize {

using namespace ir;

namespace {

/// Either may be null.
bool agree(Expr a, Expr b) {
  return a && b && (a == b || (!isFloat(a->type) && polynomialOf(a) == polynomialOf(b)));
}

} // namespace

void Iteration::run(const Stmt &stmt, ExprMap &known) {
  constexpr int LargestValue = 100;
  if (stmt.kind == Stmt::Kind::Assign && stmt.target->op == Op::Variable)
    if (const Expr value = substitute(stmt.value, known);
        treeSize(value, LargestValue) < LargestValue && !stores.disturb(value)) {
      known[stmt.target] = value;
      return;
    }
  const bool hasTwoArms = stmt.kind == Stmt::Kind::If && !stmt.otherwise.empty();
  ExprMap other;
  if (hasTwoArms) {
    spend(known.size());
    other = known;
    for (const Stmt &inner : stmt.body)
      run(inner, known);
    for (const Stmt &inner : stmt.otherwise)
      run(inner, other);
  }
  for (const Expr storage : effectsOf(stmt).assigned)
    if (storage->op == Op::Variable && (!hasTwoArms || !agree(known[storage], other[storage])))
      known[storage] = unknown(storage->type);
}

Polynomial Iteration::changeOf(Expr variable) const {
  const Expr value = current.at(variable);
  // Closed forms wrap as the variable does, so only its own bits matter.
  const Expr unwrapped = value->op == Op::Convert && isInteger(value[0]->type) &&
                                 sizeOf(value[0]->type) >= sizeOf(variable->type)
                             ? value[0]
                             : value;
  const auto mayWrap = [&](Expr part, const Polynomial &) {
    return part == unwrapped && sizeOf(variable->type) <= 4;
  };
  return polynomialOf(unwrapped, mayWrap) - Polynomial::atom(variable);
}

} // namespace looplift::normalize
