#include "ir/Expr.h"

#include "ir/Arena.h"
#include "ir/Fold.h"

#include <array>
#include <cassert>

namespace looplift::ir {
namespace {

struct TypeFacts {
  std::string_view spelling;
  int size;
  bool isSigned;
};

const TypeFacts &factsOf(Type type) {
  static constexpr std::array<TypeFacts, 13> table{{{"bool", 1, false},
                                                    {"signed char", 1, true},
                                                    {"unsigned char", 1, false},
                                                    {"short", 2, true},
                                                    {"unsigned short", 2, false},
                                                    {"int", 4, true},
                                                    {"unsigned", 4, false},
                                                    {"long", 8, true},
                                                    {"unsigned long", 8, false},
                                                    {"float", 4, false},
                                                    {"double", 8, false},
                                                    {"Address", 8, false},
                                                    {"Range", 16, false}}};
  return table.at(static_cast<std::size_t>(type));
}

Expr fresh(Node node) { return Arena::current().add(std::move(node)); }

Expr intern(Node node) { return Arena::current().intern(std::move(node)); }

} // namespace

int sizeOf(Type type) { return factsOf(type).size; }
bool isFloat(Type type) { return type == Type::F32 || type == Type::F64; }
bool isInteger(Type type) { return !isFloat(type) && type != Type::Pointer && type != Type::Range; }
bool isSigned(Type type) { return factsOf(type).isSigned; }
std::string_view spell(Type type) { return factsOf(type).spelling; }

bool holdsAllOf(Type wide, Type narrow) {
  if (!isInteger(wide) || !isInteger(narrow) || wide == Type::Bool)
    return wide == narrow;
  if (narrow == Type::Bool)
    return true;
  return isSigned(wide) == isSigned(narrow) ? sizeOf(wide) >= sizeOf(narrow)
                                            : isSigned(wide) && sizeOf(wide) > sizeOf(narrow);
}

std::strong_ordering Expr::operator<=>(const Expr &other) const {
  return (node ? node->id : 0) <=> (other.node ? other.node->id : 0);
}

Expr integer(Type type, std::int64_t value) {
  assert(!isFloat(type));
  const int spare = 64 - 8 * sizeOf(type);
  const std::uint64_t high = static_cast<std::uint64_t>(value) << spare;
  if (type == Type::Bool)
    value = value != 0;
  else if (isSigned(type))
    value = static_cast<std::int64_t>(high) >> spare;
  else
    value = static_cast<std::int64_t>(high >> spare);
  return intern({.op = Op::Constant, .type = type, .integer = value});
}

Expr real(Type type, double value) {
  assert(isFloat(type));
  const double rounded = type == Type::F32 ? static_cast<float>(value) : value;
  return intern({.op = Op::Constant, .type = type, .real = rounded});
}

Expr boolean(bool value) { return integer(Type::Bool, value); }
Expr zero(Type type) { return isFloat(type) ? real(type, 0) : integer(type, 0); }

Expr variable(std::string name, Type type) {
  return fresh({.op = Op::Variable, .type = type, .name = std::move(name)});
}

Expr localArray(std::string name, Type element, std::int64_t length) {
  return fresh({.op = Op::Array, .type = element, .integer = length, .name = std::move(name)});
}

Expr constantTable(std::string name, Type element, std::vector<Expr> values) {
  const auto length = static_cast<std::int64_t>(values.size());
  return intern({.op = Op::Array,
                 .type = element,
                 .operands = std::move(values),
                 .integer = length,
                 .name = std::move(name)});
}

Expr element(Expr array, Expr index) {
  const auto at = asInteger(index);
  if (at && *at >= 0 && *at < std::ssize(array->operands))
    return array[*at];
  return intern({.op = Op::Element, .type = array->type, .operands = {array, index}});
}

Expr load(Type type, Expr address) {
  assert(address->type == Type::Pointer);
  return intern({.op = Op::Load, .type = type, .operands = {address}});
}

Expr index(Expr address, Expr index, Expr elementBytes) {
  assert(address->type == Type::Pointer);
  return intern(
      {.op = Op::Index,
       .type = Type::Pointer,
       .operands = {address, convert(Type::I64, index), convert(Type::I64, elementBytes)}});
}

Expr field(Expr address, std::int64_t offset, std::string name) {
  assert(address->type == Type::Pointer);
  return intern({.op = Op::Field,
                 .type = Type::Pointer,
                 .operands = {address},
                 .integer = offset,
                 .name = std::move(name)});
}

Expr convert(Type type, Expr value) {
  if (const Expr folded = foldConvert(type, value))
    return folded;
  return intern({.op = Op::Convert, .type = type, .operands = {value}});
}

Expr bitCast(Type type, Expr value) {
  assert(sizeOf(type) == sizeOf(value->type));
  if (value->op == Op::BitCast)
    return bitCast(type, value[0]);
  if (type == value->type || (!isFloat(type) && !isFloat(value->type)))
    return convert(type, value);
  return intern({.op = Op::BitCast, .type = type, .operands = {value}});
}

Expr unary(Op op, Expr operand) {
  if (op == Op::Not)
    operand = convert(Type::Bool, operand);
  if (const Expr folded = foldUnary(op, operand))
    return folded;
  return intern({.op = op, .type = operand->type, .operands = {operand}});
}

Expr binary(Op op, Expr left, Expr right) {
  assert(left->type == right->type || op == Op::ShiftLeft || op == Op::ShiftRight);
  assert(left->type != Type::Range);
  if (const Expr folded = foldBinary(op, left, right))
    return folded;
  const Type type = isComparison(op) ? Type::Bool : left->type;
  return intern({.op = op, .type = type, .operands = {left, right}});
}

Expr select(Expr condition, Expr then, Expr otherwise) {
  assert(condition->type == Type::Bool && then->type == otherwise->type);
  if (const Expr folded = foldSelect(condition, then, otherwise))
    return folded;
  return intern({.op = Op::Select, .type = then->type, .operands = {condition, then, otherwise}});
}

Expr withOperands(Expr original, std::vector<Expr> operands) {
  if (operands == original->operands)
    return original;
  switch (original->op) {
  case Op::Element:
    return element(operands[0], operands[1]);
  case Op::Load:
    return load(original->type, operands[0]);
  case Op::Index:
    return index(operands[0], operands[1], operands[2]);
  case Op::Field:
    return field(operands[0], original->integer, original->name);
  case Op::Convert:
    return convert(original->type, operands[0]);
  case Op::BitCast:
    return bitCast(original->type, operands[0]);
  case Op::Negate:
  case Op::Not:
  case Op::Complement:
    return unary(original->op, operands[0]);
  case Op::Select:
    return select(operands[0], operands[1], operands[2]);
  case Op::Call:
    return call(*calleeOf(original), original->type, std::move(operands));
  case Op::Cell:
  case Op::Interval: {
    Node node = *original.operator->();
    node.operands = std::move(operands);
    return intern(std::move(node));
  }
  case Op::Array:
    return constantTable(original->name, original->type, std::move(operands));
  default:
    return binary(original->op, operands[0], operands[1]);
  }
}

std::optional<std::int64_t> asInteger(Expr expr) {
  if (expr->op != Op::Constant || isFloat(expr->type))
    return std::nullopt;
  return expr->integer;
}

bool isComparison(Op op) { return op >= Op::Equal && op <= Op::GreaterEqual; }

Op mirrored(Op comparison) {
  switch (comparison) {
  case Op::Less:
    return Op::Greater;
  case Op::LessEqual:
    return Op::GreaterEqual;
  case Op::Greater:
    return Op::Less;
  case Op::GreaterEqual:
    return Op::LessEqual;
  default:
    return comparison;
  }
}

} // namespace looplift::ir
