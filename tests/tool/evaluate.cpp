#include "evaluate.h"

#include <algorithm>
#include <stdexcept>

namespace looplift::test {
namespace {

using ir::Expr;
using ir::Op;
using ir::Type;
using Wide = __int128;

std::optional<Wide> exactly(Op op, Wide a, Wide b) {
  switch (op) {
  case Op::Negate:
    return -a;
  case Op::Not:
    return a == 0;
  case Op::Complement:
    return ~a;
  case Op::Add:
    return a + b;
  case Op::Subtract:
    return a - b;
  case Op::Multiply:
    return static_cast<Wide>(static_cast<unsigned __int128>(a) * b);
  case Op::Divide:
    return b == 0 ? std::nullopt : std::optional(a / b);
  case Op::Remainder:
    return b == 0 ? std::nullopt : std::optional(a % b);
  case Op::ShiftLeft:
    return a << b;
  case Op::ShiftRight:
    return a >> b;
  case Op::BitAnd:
    return a & b;
  case Op::BitOr:
    return a | b;
  case Op::BitXor:
    return a ^ b;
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
  case Op::GreaterEqual:
    return a >= b;
  default:
    throw std::logic_error("not an operator");
  }
}

} // namespace

std::int64_t wrap(Type type, std::int64_t value) {
  if (type == Type::Bool)
    return value != 0;
  const int spare = 64 - (8 * ir::sizeOf(type));
  return isSigned(type)
             ? (value << spare) >> spare
             : static_cast<std::int64_t>((static_cast<std::uint64_t>(value) << spare) >> spare);
}

Value operate(Op op, Type type, Value a, Value b) {
  if (op == Op::And || op == Op::Or)
    return !a || *a == (op == Op::Or) ? a : b;
  const bool shifts = op == Op::ShiftLeft || op == Op::ShiftRight;
  if (!a || !b || (shifts && (*b < 0 || *b >= 8 * ir::sizeOf(type))))
    return std::nullopt;
  const auto widen = [&](std::int64_t value) {
    return type == Type::U64 ? static_cast<Wide>(static_cast<std::uint64_t>(value)) : Wide{value};
  };
  const std::optional<Wide> result = exactly(op, widen(*a), widen(*b));
  if (!result)
    return std::nullopt;
  const std::int64_t wrapped = wrap(type, static_cast<std::int64_t>(*result));
  return isSigned(type) && wrapped != *result ? Value() : wrapped;
}

Value Machine::valueOf(Expr expr) const {
  switch (expr->op) {
  case Op::Constant:
    return expr->integer;
  case Op::Variable:
  case Op::Load:
    return numbers.at(expr);
  case Op::Convert: {
    const Value value = valueOf(expr[0]);
    return value ? wrap(expr->type, *value) : value;
  }
  case Op::Select: {
    const Value test = valueOf(expr[0]);
    return test ? valueOf(expr[*test ? 1 : 2]) : test;
  }
  case Op::Interval:
    return ir::intervalOpOf(expr) == ir::IntervalOp::NeverZero ? neverZero(rangeOf(expr[0]))
                                                               : neverNegative(rangeOf(expr[0]));
  default:
    return operate(expr->op, expr[0]->type, valueOf(expr[0]),
                   expr->operands.size() > 1 ? valueOf(expr[1]) : 0);
  }
}

Range Machine::rangeOf(Expr code) const {
  if (code->op != Op::Interval)
    return valueOf(code).value();
  using Arguments = const std::vector<Range> &;
  static const std::map<std::string_view, Range (*)(Arguments)> functions{
      {"anything", [](Arguments) { return anything(); }},
      {"Range", [](Arguments x) { return Range(x[0].first, x[1].first); }},
      {"+", [](Arguments x) { return x[0] + x[1]; }},
      {"-", [](Arguments x) { return x[0] - x[1]; }},
      {"*", [](Arguments x) { return x[0] * x[1]; }},
      {"sweep", [](Arguments x) { return sweep(x[0], x[1], x.size() > 2 ? x[2].first : 1); }},
      {"least", [](Arguments x) { return least(x[0], x[1]); }},
      {"greatest", [](Arguments x) { return greatest(x[0], x[1]); }},
      {"quotientOf", [](Arguments x) { return quotientOf(x[0], x[1]); }},
      {"remainderOf", [](Arguments x) { return remainderOf(x[0], x[1]); }},
      {"shiftedRight", [](Arguments x) { return shiftedRight(x[0], x[1]); }},
      {"masked", [](Arguments x) { return masked(x[0]); }},
      {"asUnsigned", [](Arguments x) { return asUnsigned(x[0]); }},
      {"asSigned", [](Arguments x) { return asSigned(x[0]); }},
      {"wrappedInto", [](Arguments x) { return wrappedInto(x[0], x[1]); }},
      {"hull", [](Arguments x) { return hull(x[0], x[1]); }},
      {"atLeast", [](Arguments x) { return atLeast(x[0], x[1].first); }},
      {"atMost", [](Arguments x) { return atMost(x[0], x[1].first); }},
      {"without", [](Arguments x) { return without(x[0], x[1].first); }}};
  std::vector<Range> arguments;
  for (const Expr operand : code->operands)
    arguments.push_back(rangeOf(operand));
  return functions.at(nameOf(ir::intervalOpOf(code).value()))(arguments);
}

} // namespace looplift::test
