#include "ir/Fold.h"

#include "ir/Walk.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace looplift::ir {
namespace {

/// T is the 64-bit integer of the operands' signedness.
template <class T> std::optional<std::uint64_t> evaluate(Op op, T a, T b, int bits) {
  const auto x = static_cast<std::uint64_t>(a);
  const auto y = static_cast<std::uint64_t>(b);
  const bool divisible = b != 0 && (a != std::numeric_limits<T>::min() || b != T(-1));
  const bool shiftable = y < static_cast<std::uint64_t>(bits);
  const auto onlyIf = [](bool defined, auto compute) {
    return defined ? std::optional(static_cast<std::uint64_t>(compute())) : std::nullopt;
  };
  switch (op) {
  case Op::Add:
    return x + y;
  case Op::Subtract:
    return x - y;
  case Op::Multiply:
    return x * y;
  case Op::Divide:
    return onlyIf(divisible, [&] { return a / b; });
  case Op::Remainder:
    return onlyIf(divisible, [&] { return a % b; });
  case Op::ShiftLeft:
    return onlyIf(shiftable, [&] { return x << y; });
  case Op::ShiftRight:
    return onlyIf(shiftable, [&] { return a >> y; });
  case Op::BitAnd:
  case Op::And:
    return x & y;
  case Op::BitOr:
  case Op::Or:
    return x | y;
  case Op::BitXor:
    return x ^ y;
  case Op::Min:
    return std::min(a, b);
  case Op::Max:
    return std::max(a, b);
  case Op::Equal:
    return a == b;
  case Op::NotEqual:
    return a != b;
  case Op::Less:
    return a < b;
  case Op::LessEqual:
    return a <= b;
  case Op::Greater:
    return a > b;
  default:
    return a >= b;
  }
}

Expr foldConstants(Op op, Type type, std::int64_t a, std::int64_t b) {
  const int bits = 8 * sizeOf(type);
  const auto value =
      isSigned(type) ? evaluate(op, a, b, bits) : evaluate<std::uint64_t>(op, a, b, bits);
  if (!value)
    return {};
  return integer(isComparison(op) ? Type::Bool : type, static_cast<std::int64_t>(*value));
}

/// `x + c`, with constants gathered: (n - 1) + 2 is n + 1.
Expr foldOffset(Op op, Expr left, std::int64_t constant) {
  if ((left->op != Op::Add && left->op != Op::Subtract) || !asInteger(left[1]))
    return {};
  const auto signedBy = [](Op sign, std::int64_t value) {
    const auto bits = static_cast<std::uint64_t>(value);
    return sign == Op::Add ? bits : -bits;
  };
  const std::uint64_t sum = signedBy(left->op, left[1]->integer) + signedBy(op, constant);
  const bool negative = static_cast<std::int64_t>(sum) < 0;
  const std::uint64_t magnitude = negative ? -sum : sum;
  // A constant that has wrapped would bring in an overflow that the program does not have.
  if (left->type == Type::I32 && magnitude > std::numeric_limits<std::int32_t>::max())
    return {};
  return binary(negative ? Op::Subtract : Op::Add, left[0],
                integer(left->type, static_cast<std::int64_t>(magnitude)));
}

Expr foldRightConstant(Op op, Expr left, Expr right) {
  const std::int64_t constant = right->integer;
  switch (op) {
  case Op::Add:
  case Op::Subtract:
    return constant == 0 ? left : foldOffset(op, left, constant);
  case Op::ShiftLeft:
  case Op::ShiftRight:
  case Op::BitOr:
  case Op::BitXor:
    return constant == 0 ? left : Expr();
  case Op::Multiply:
    if (constant == 0)
      return right;

    [[fallthrough]];
  case Op::Divide:
    return constant == 1 ? left : Expr();
  case Op::Remainder:
    return constant == 1 ? zero(left->type) : Expr();
  case Op::And:
    return constant ? left : right;
  case Op::Or:
    return constant ? right : left;
  case Op::NotEqual:
  case Op::Equal: {
    const Expr truth = left->op == Op::Convert ? left[0] : left;
    if (constant != 0 || truth->type != Type::Bool)
      return {};
    return op == Op::NotEqual ? truth : unary(Op::Not, truth);
  }
  default:
    return {};
  }
}

bool isWidenedFloat(Expr expr) {
  return expr->op == Op::Convert && expr->type == Type::F64 && expr[0]->type == Type::F32;
}

/// `(a <=> b) < 0` is `a < b`. Null unless `value` chooses among constants.
Expr compareChoices(Op op, Expr value, Expr constant) {
  if (value->op == Op::Constant)
    return binary(op, value, constant);
  const Expr then = value->op == Op::Select ? compareChoices(op, value[1], constant) : Expr();
  const Expr otherwise = then ? compareChoices(op, value[2], constant) : Expr();
  if (!otherwise)
    return {};
  return then == boolean(false) ? binary(Op::And, unary(Op::Not, value[0]), otherwise)
                                : select(value[0], then, otherwise);
}

Expr foldEqualOperands(Op op, Expr operand) {
  if (op == Op::Subtract)
    return zero(operand->type);
  if (op == Op::Min || op == Op::Max || op == Op::And || op == Op::Or)
    return operand;
  return isComparison(op) ? foldConstants(op, Type::I32, 0, 0) : Expr();
}

/// `x` and `c`, for a signed `x + c` or `x - c` with a small constant, or for `x` alone.
std::pair<Expr, std::int64_t> splitOffset(Expr sum) {
  constexpr std::int64_t Large = 1 << 30;
  const bool adds = sum->op == Op::Add || sum->op == Op::Subtract;
  const std::int64_t offset = adds ? asInteger(sum[1]).value_or(Large) : Large;
  if (offset <= -Large || offset >= Large)
    return {sum, 0};
  return {sum[0], sum->op == Op::Add ? offset : -offset};
}

/// The ends of a window: max(x - 1, x + 2) is x + 2, and (x + 2) - (x - 1) is 3.
Expr foldNeighbours(Op op, Expr left, Expr right) {
  if ((op != Op::Min && op != Op::Max && op != Op::Subtract) || !isSigned(left->type))
    return {};
  const auto [base, offset] = splitOffset(left);
  const auto [otherBase, otherOffset] = splitOffset(right);
  if (base != otherBase || hasLoad(base))
    return {};
  if (op == Op::Subtract)
    return integer(left->type, offset - otherOffset);
  return (offset < otherOffset) == (op == Op::Min) ? left : right;
}

} // namespace

Op opposite(Op comparison) {
  switch (comparison) {
  case Op::Equal:
    return Op::NotEqual;
  case Op::NotEqual:
    return Op::Equal;
  case Op::Less:
    return Op::GreaterEqual;
  case Op::LessEqual:
    return Op::Greater;
  case Op::Greater:
    return Op::LessEqual;
  default:
    return Op::Less;
  }
}

Expr foldConvert(Type type, Expr value) {
  const Type from = value->type;
  if (type == from)
    return value;
  if (type == Type::Bool)
    return binary(Op::NotEqual, value, zero(from));
  if (const auto constant = asInteger(value)) {
    if (!isFloat(type))
      return integer(type, *constant);
    const std::int64_t exact = std::int64_t{1} << (type == Type::F32 ? 24 : 53);
    if (*constant <= exact && *constant >= (isSigned(from) ? -exact : 0))
      return real(type, static_cast<double>(*constant));
  }
  if (value->op == Op::Constant && isFloat(from) && isFloat(type))
    return real(type, value->real);
  if (value->op == Op::Constant && isFloat(from) && holdsAllOf(type, Type::I32) &&
      std::abs(value->real) < 0x1p31)
    return integer(type, static_cast<std::int64_t>(value->real));
  if (type == Type::F32 && isWidenedFloat(value))
    return value[0];
  // The conversion in the middle changes nothing if it keeps the value, or all the bits wanted.
  if (value->op == Op::Convert && isInteger(from) && isInteger(value[0]->type) &&
      (holdsAllOf(from, value[0]->type) || (isInteger(type) && sizeOf(type) <= sizeOf(from))))
    return convert(type, value[0]);
  return {};
}

Expr foldUnary(Op op, Expr operand) {
  if (operand->op == op)
    return operand[0];
  if (const auto constant = asInteger(operand)) {
    const auto bits = static_cast<std::uint64_t>(*constant);
    if (op == Op::Not)
      return boolean(bits == 0);
    return integer(operand->type, static_cast<std::int64_t>(op == Op::Negate ? -bits : ~bits));
  }
  if (op == Op::Negate && operand->op == Op::Constant)
    return real(operand->type, -operand->real);
  if (op != Op::Not)
    return {};
  if (isComparison(operand->op) && (!isFloat(operand[0]->type) || operand->op <= Op::NotEqual))
    return binary(opposite(operand->op), operand[0], operand[1]);
  if (operand->op == Op::And || operand->op == Op::Or)
    return binary(operand->op == Op::And ? Op::Or : Op::And, unary(Op::Not, operand[0]),
                  unary(Op::Not, operand[1]));
  return {};
}

Expr foldBinary(Op op, Expr left, Expr right) {
  if (isComparison(op) && isWidenedFloat(left) && isWidenedFloat(right))
    return binary(op, left[0], right[0]);
  if (isFloat(left->type))
    return {};
  const auto a = asInteger(left);
  const auto b = asInteger(right);
  if (a && b)
    return foldConstants(op, left->type, *a, *b);
  if (const bool isByte = left->op == Op::Convert && left[0]->type == Type::I8;
      b == 0 && isByte && isComparison(op) && isSigned(left->type))
    if (const Expr simple = compareChoices(op, left[0], zero(Type::I8)))
      return simple;
  if (b)
    return foldRightConstant(op, left, right);
  if (a && (op == Op::Add || op == Op::Multiply || op == Op::And || op == Op::Or))
    return foldRightConstant(op, right, left);
  if (op == Op::Add && right->op == Op::Multiply && asInteger(right[1]) == -1)
    return binary(Op::Subtract, left, right[0]);
  // Two loads of one cell are equal only if a launch finds no store between, so they must stay.
  return left == right && !hasLoad(left) ? foldEqualOperands(op, left)
                                         : foldNeighbours(op, left, right);
}

Expr foldCall(Intrinsic function, const std::vector<Expr> &arguments) {
  // Float gives the magnitude that double does.
  if (function != Intrinsic::Fabs || !isWidenedFloat(arguments[0]))
    return {};
  return convert(Type::F64, call(function, Type::F32, {arguments[0][0]}));
}

Expr foldSelect(Expr condition, Expr then, Expr otherwise) {
  if (const auto known = asInteger(condition))
    return *known ? then : otherwise;
  if (then == otherwise)
    return then;
  if (otherwise == boolean(false))
    return binary(Op::And, condition, then);
  if (then == boolean(true))
    return binary(Op::Or, condition, otherwise);
  if (!isInteger(then->type) || sizeOf(then->type) < 4 || condition->op < Op::Less ||
      condition->op > Op::GreaterEqual)
    return {};
  const bool less = condition->op <= Op::LessEqual;
  if (condition[0] == then && condition[1] == otherwise)
    return binary(less ? Op::Min : Op::Max, then, otherwise);
  if (condition[0] == otherwise && condition[1] == then)
    return binary(less ? Op::Max : Op::Min, otherwise, then);
  return {};
}

} // namespace looplift::ir
