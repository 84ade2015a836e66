#include "codegen/syntax/Spelling.h"

#include "ir/Interval.h"
#include "ir/Intrinsic.h"
#include "ir/Walk.h"

#include <fmt/format.h>

#include <bit>
#include <limits>

namespace looplift::codegen {
namespace {

using namespace ir;

/// Whether C++ makes the same I64 of its operand unasked, where a long is wanted.
bool isWidening(Expr expr) {
  return expr->op == Op::Convert && expr->type == Type::I64 && isInteger(expr[0]->type) &&
         holdsAllOf(Type::I64, expr[0]->type) && expr[0]->type != Type::Bool;
}

bool mayFault(Expr division) {
  return !isFloat(division->type) && asInteger(division[1]).value_or(0) <= 0;
}

} // namespace

Code declaredTypeOf(Expr code) {
  const std::optional<IntervalOp> op = intervalOpOf(code);
  if (op == IntervalOp::Offsets)
    return instance(runtime(nameOf(*op)), {number(std::ssize(code[0]->operands))});
  return op == IntervalOp::Box || op == IntervalOp::Strides ? runtime(nameOf(*op))
                                                            : typeOf(code->type);
}

Code Spelling::type(Type type) const {
  return side == Side::Text && type == Type::Pointer ? "looplift_size" : typeOf(type);
}

Codes Spelling::all(Expr expr) {
  Codes operands;
  for (const Expr operand : expr->operands)
    operands.push_back((*this)(operand));
  return operands;
}

Code Spelling::widened(Expr expr) {
  if (bound.contains(expr))
    return bound.at(expr);
  if (const auto value = asInteger(expr);
      value && expr->type == Type::I64 && *value > std::numeric_limits<std::int64_t>::min())
    return number(*value);
  return (*this)(isWidening(expr) ? expr[0] : expr);
}

Code Spelling::constant(Expr expr) {
  if (const std::optional<std::string> literal = literalOf(expr))
    return {Form::Word,
            *literal,
            {},
            literal->front() == '-' || literal->front() == '(' ? precedence::Unary
                                                               : precedence::Primary};
  const std::string bits =
      expr->type == Type::F32
          ? fmt::format("{:#x}U", std::bit_cast<std::uint32_t>(static_cast<float>(expr->real)))
          : fmt::format("{:#x}UL", std::bit_cast<std::uint64_t>(expr->real));
  return call(instance(runtime("bitCast"), {type(expr->type)}), {bits});
}

Code Spelling::operation(Expr expr) {
  const Op op = expr->op;
  if ((op == Op::Divide || op == Op::Remainder) && side != Side::Program && mayFault(expr))
    return call(instance(runtime(op == Op::Divide ? "quotient" : "modulo"), {type(expr->type)}),
                all(expr));
  // One long makes the arithmetic long.
  const bool isLong = expr[0]->type == Type::I64 && op != Op::ShiftLeft && op != Op::ShiftRight;
  const bool rightIsLong = isLong && !isWidening(expr[1]);
  const Code left = rightIsLong && isWidening(expr[0]) ? widened(expr[0]) : (*this)(expr[0]);
  return infix(left, op, isLong && !rightIsLong ? widened(expr[1]) : (*this)(expr[1]));
}

Code Spelling::intrinsic(Expr expr) {
  using Shape = IntrinsicFacts::Form;
  const IntrinsicFacts &facts = factsOf(*calleeOf(expr));
  if (calleeOf(expr) == Intrinsic::IsNearest) {
    Codes arguments{text(libraryName(expr[0]))};
    append(arguments, all(expr[0]));
    return call(runtime(facts.name), arguments);
  }
  const Codes arguments = all(expr);
  const bool isGlibc = facts.accuracy == Accuracy::Glibc && side != Side::Host;
  const Code onDevice = runtime(fmt::format("{}::{}", isGlibc ? "glibc" : "native", facts.library));
  if (isGlibc && facts.form == Shape::Libm)
    return calleeOf(expr) == Intrinsic::GlibcJointSine ? member(call(onDevice, arguments), "sine")
                                                       : call(onDevice, arguments);
  // Their `long long` is no `long` to a template.
  if (calleeOf(expr) == Intrinsic::Llrint || calleeOf(expr) == Intrinsic::Llround)
    return cast(type(expr->type), call(calleeName(expr), arguments));
  if (facts.form == Shape::Libm || facts.form == Shape::Plain)
    return call(calleeName(expr), arguments);
  if (facts.form == Shape::Typed)
    return call(instance(runtime(facts.name), {type(expr->type)}), arguments);
  if (facts.form == Shape::Runtime)
    return call(runtime(facts.name), arguments);
  const char *part = facts.form == Shape::RealPart ? "real" : "imaginary";
  if (side != Side::Host)
    return member(call(onDevice, arguments), part);
  Codes numbers;
  for (std::size_t at = 0; at < arguments.size(); at += 2)
    numbers.push_back(braces({arguments[at], arguments[at + 1]}));
  const Code whole = runtime(
      fmt::format("libm::{}{}", facts.library, expr->type == Type::F32 ? "Float" : "Double"));
  return member(call(whole, numbers), part);
}

Code Spelling::interval(Expr code) {
  const IntervalOp op = *intervalOpOf(code);
  if (op == IntervalOp::OfCells)
    return lookOver(*this, code);
  Codes operands;
  for (const Expr operand : code->operands)
    operands.push_back(widened(operand));
  switch (op) {
  case IntervalOp::Plus:
    return infix(operands[0], Op::Add, operands[1]);
  case IntervalOp::Minus:
    return infix(operands[0], Op::Subtract, operands[1]);
  case IntervalOp::Times:
    return infix(operands[0], Op::Multiply, operands[1]);
  case IntervalOp::Box:
  case IntervalOp::Strides:
    return braces(operands, declaredTypeOf(code));
  case IntervalOp::Offsets:
  case IntervalOp::Offset:
    return braces(operands);
  default:
    return call(runtime(nameOf(op)), operands);
  }
}

Code Spelling::operator()(Expr expr) {
  if (const auto known = bound.find(expr); known != bound.end())
    return known->second;
  Spelling &spell = *this;
  switch (expr->op) {
  case Op::Constant:
    return constant(expr);
  case Op::Variable:
  case Op::Array:
    spelled.insert(expr);
    return names.of(expr);
  case Op::Element: {
    const Codes parts = all(expr);
    return side == Side::Program ? subscript(parts[0], parts[1]) : call(runtime("entryOf"), parts);
  }
  case Op::Load:
    return load(spell, expr);
  case Op::Index: {
    const Code base = spell(expr[0]);
    return infix(base, Op::Add, spell(binary(Op::Multiply, expr[1], expr[2])));
  }
  case Op::Field:
    return expr->integer ? infix(spell(expr[0]), Op::Add, number(expr->integer)) : spell(expr[0]);
  case Op::Convert:
    return cast(type(expr->type), spell(expr[0]));
  case Op::BitCast:
    return call(side == Side::Text ? "LOOPLIFT_BITS"
                                   : instance(runtime("bitCast"), {type(expr->type)}),
                all(expr));
  case Op::Negate:
  case Op::Not:
  case Op::Complement:
    return prefix(expr->op, spell(expr[0]));
  case Op::Select: {
    const Codes parts = all(expr);
    return conditional(parts[0], parts[1], parts[2]);
  }
  case Op::Min:
  case Op::Max: {
    const Codes parts = all(expr);
    if (side != Side::Text)
      return call(runtime(expr->op == Op::Min ? "least" : "greatest"), parts);
    return conditional(infix(parts[0], expr->op == Op::Min ? Op::Less : Op::Greater, parts[1]),
                       parts[0], parts[1]);
  }
  case Op::Call:
    return intrinsic(expr);
  case Op::Interval:
    return interval(expr);
  default:
    return operation(expr);
  }
}

Codes Spelling::defineTables() {
  Codes definitions;
  for (const Expr table : spelled)
    if (table->op == Op::Array && !isStorage(table))
      definitions.push_back(declaration(qualified("static const", type(table->type)),
                                        subscript(names.of(table), {}), braces(all(table))));
  return definitions;
}

} // namespace looplift::codegen
