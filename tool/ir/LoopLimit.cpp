#include "ir/LoopLimit.h"

#include "ir/Intrinsic.h"

#include <cmath>

namespace looplift::ir {
namespace {

bool isLimit(Expr expr) {
  return calleeOf(expr) >= Intrinsic::LimitOfLess &&
         calleeOf(expr) <= Intrinsic::LimitOfGreaterEqual;
}

/// Up to here every integer is a number of that type, and the next one an I32.
double exactUpTo(Type type) { return type == Type::F32 ? 0x1p23 : 0x1p30; }

} // namespace

Expr loopLimit(Type counter, Op comparison, Expr bound) {
  const bool up = comparison <= Op::LessEqual;
  const bool inclusive = comparison == Op::LessEqual || comparison == Op::GreaterEqual;
  const int beyond = inclusive ? (up ? 1 : -1) : 0;
  if (bound->op == Op::Constant && std::abs(bound->real) < exactUpTo(bound->type)) {
    const double whole = up == inclusive ? std::floor(bound->real) : std::ceil(bound->real);
    return integer(counter, static_cast<std::int64_t>(whole) + beyond);
  }
  if (bound->op == Op::Convert && bound->type == Type::F64 && !inclusive &&
      holdsAllOf(Type::I32, bound[0]->type))
    return convert(counter, bound[0]);
  const int which = static_cast<int>(comparison) - static_cast<int>(Op::Less);
  return call(Intrinsic(static_cast<int>(Intrinsic::LimitOfLess) + which), counter, {bound});
}

Expr isExactLimit(Expr limit) {
  if (!isLimit(limit) || limit->type != Type::I64)
    return boolean(true);
  constexpr std::int64_t Furthest = (std::int64_t{1} << 61) - 1;
  return binary(Op::And, binary(Op::Greater, limit, integer(Type::I64, -Furthest)),
                binary(Op::Less, limit, integer(Type::I64, Furthest)));
}

bool roundsToInteger(Expr expr) {
  return expr->op == Op::Convert ? isInteger(expr->type) && isFloat(expr[0]->type) : isLimit(expr);
}

} // namespace looplift::ir
