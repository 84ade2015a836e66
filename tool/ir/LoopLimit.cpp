#include "ir/LoopLimit.h"

#include <fmt/format.h>

#include <array>
#include <cmath>

namespace looplift::ir {
namespace {

constexpr std::string_view Stem = "looplift::limitOf";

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
  static constexpr std::array names{"Less", "LessEqual", "Greater", "GreaterEqual"};
  const auto which = static_cast<std::size_t>(comparison) - static_cast<std::size_t>(Op::Less);
  return call(fmt::format("{}{}<{}>", Stem, names.at(which), spell(counter)), counter, {bound});
}

Expr isExactLimit(Expr limit) {
  if (limit->op != Op::Call || limit->type != Type::I64 || !limit->name.starts_with(Stem))
    return boolean(true);
  constexpr std::int64_t Furthest = (std::int64_t{1} << 61) - 1;
  return binary(Op::And, binary(Op::Greater, limit, integer(Type::I64, -Furthest)),
                binary(Op::Less, limit, integer(Type::I64, Furthest)));
}

bool roundsToInteger(Expr expr) {
  return expr->op == Op::Convert ? isInteger(expr->type) && isFloat(expr[0]->type)
                                 : expr->op == Op::Call && expr->name.starts_with(Stem);
}

} // namespace looplift::ir
