#include "normalize/Bounds.h"

namespace looplift::normalize {

using namespace ir;

Expr boundLess(Expr bound, const Polynomial &amount) {
  if (amount.isZero())
    return bound;
  if (bound->op == Op::Min || bound->op == Op::Max)
    return binary(bound->op, boundLess(bound[0], amount), boundLess(bound[1], amount));
  if (bound->op == Op::Select)
    return select(bound[0], boundLess(bound[1], amount), boundLess(bound[2], amount));
  if (bound->op == Op::Add && asInteger(bound[1]))
    return boundLess(bound[0], amount - bound[1]->integer);
  return (polynomialOf(bound) - amount).toExpr(bound->type);
}

} // namespace looplift::normalize
