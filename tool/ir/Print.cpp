#include "ir/Print.h"

#include "ir/Address.h"
#include "ir/Buffer.h"
#include "ir/Interval.h"
#include "ir/Intrinsic.h"
#include "ir/Wording.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/Support/ErrorHandling.h>

#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

namespace looplift::ir {
namespace {

using namespace precedence;

std::string spellReal(Type type, double value) {
  std::string text =
      type == Type::F32 ? fmt::format("{}", static_cast<float>(value)) : fmt::format("{}", value);
  if (text.find_first_of(".e") == std::string::npos)
    text += ".0";
  return type == Type::F32 ? text + "f" : text;
}

std::string spellBits(Expr constant) {
  return constant->type == Type::F32
             ? fmt::format("bitCast<float>({:#x}U)",
                           std::bit_cast<std::uint32_t>(static_cast<float>(constant->real)))
             : fmt::format("bitCast<double>({:#x}UL)",
                           std::bit_cast<std::uint64_t>(constant->real));
}

std::string_view spell(Input::Kind kind) {
  if (kind == Input::Kind::Address)
    return "address";
  if (kind == Input::Kind::Draws || kind == Input::Kind::Rand48)
    return "the C library's";
  return kind == Input::Kind::Scalar ? "scalar" : "exposed scalar";
}

Expr withoutConversion(Expr expr) { return expr->op == Op::Convert ? expr[0] : expr; }

} // namespace

Operator operatorOf(Op op) {
  static const std::map<Op, std::pair<std::string_view, int>> table{
      {Op::Or, {"||", 2}},         {Op::And, {"&&", 3}},          {Op::BitOr, {"|", 4}},
      {Op::BitXor, {"^", 5}},      {Op::BitAnd, {"&", 6}},        {Op::Equal, {"==", 7}},
      {Op::NotEqual, {"!=", 7}},   {Op::Less, {"<", 8}},          {Op::LessEqual, {"<=", 8}},
      {Op::Greater, {">", 8}},     {Op::GreaterEqual, {">=", 8}}, {Op::ShiftLeft, {"<<", 9}},
      {Op::ShiftRight, {">>", 9}}, {Op::Add, {"+", 10}},          {Op::Subtract, {"-", 10}},
      {Op::Multiply, {"*", 11}},   {Op::Divide, {"/", 11}},       {Op::Remainder, {"%", 11}},
      {Op::Negate, {"-", Unary}},  {Op::Not, {"!", Unary}},       {Op::Complement, {"~", Unary}}};
  const auto [symbol, binds] = table.at(op);
  // Few people know how the bitwise operators bind.
  const bool bitwise = op >= Op::ShiftLeft && op <= Op::BitXor;
  return {symbol, binds, bitwise ? Unary : binds, bitwise ? Unary : binds + 1};
}

std::optional<std::string> literalOf(Expr constant) {
  const std::int64_t value = constant->integer;
  switch (constant->type) {
  case Type::F32:
  case Type::F64:
    return std::isfinite(constant->real) ? std::optional(spellReal(constant->type, constant->real))
                                         : std::nullopt;
  case Type::Bool:
    return value ? "true" : "false";
  case Type::I32:
    return value == std::numeric_limits<std::int32_t>::min() ? "(-2147483647 - 1)"
                                                             : fmt::format("{}", value);
  case Type::U32:
    return fmt::format("{}U", value);
  case Type::I64:
    return value == std::numeric_limits<std::int64_t>::min() ? "(-9223372036854775807L - 1)"
                                                             : fmt::format("{}L", value);
  case Type::U64:
  case Type::Pointer:
    return fmt::format("{}UL", static_cast<std::uint64_t>(value));
  default:
    return fmt::format("({}){}", spell(constant->type), value);
  }
}

std::string Printer::print(Expr expr) { return render(expr).text; }

std::string Printer::nameOf(Expr storage) {
  const std::string &wanted = storage->name;
  coined = coined || !isUsersName(wanted);
  if (detail == Detail::Remark && !wanted.empty())
    return wanted;
  const auto [entry, isNew] = names.try_emplace(storage, wanted);
  const std::string stem = wanted.empty() ? "t" : wanted + "_";
  while (isNew && (entry->second.empty() || !taken.insert(entry->second).second))
    entry->second = fmt::format("{}{}", stem, ++lastNumber[stem]);
  return entry->second;
}

std::string Printer::within(Expr expr, int precedence) {
  Text inner = render(expr);
  return inner.precedence >= precedence ? std::move(inner.text) : "(" + inner.text + ")";
}

std::string Printer::list(std::span<const Expr> items) {
  std::vector<std::string> texts;
  for (const Expr item : items)
    texts.push_back(print(item));
  return fmt::to_string(fmt::join(texts, ", "));
}

/// The lvalue at an address.
std::string Printer::object(Expr address) {
  if (address->op == Op::Cell) {
    if (detail == Detail::Remark && !address->name.empty())
      return address->name;
    // The last subscript counts bytes, and is usually zero.
    std::span subscripts = std::span(address->operands).first(bufferOf(address).rank());
    if (subscripts.size() > 1 && subscripts.back() == constant(0) &&
        bufferOf(address).strides.back() == 1)
      subscripts = subscripts.first(subscripts.size() - 1);
    const Detail outer =
        std::exchange(detail, detail == Detail::Whole ? Detail::Subscript : detail);
    const std::string text = list(subscripts);
    detail = outer;
    coined = true;
    return fmt::format("{}({})", nameOf(arrayOf(address).root), text);
  }
  if (!isStep(address))
    return "*" + within(address, Unary);
  const Expr base = address[0];
  if (detail == Detail::Remark && address->op == Op::Field && !isUsersMember(address))
    return isStep(base) ? object(base) : within(base, Primary);
  if (address->op == Op::Field)
    return isStep(base) ? object(base) + "." + address->name
                        : within(base, Primary) + "->" + address->name;
  const bool shifted = base->op == Op::Index && base[2] == address[2];
  if (detail == Detail::Remark && shifted)
    return object(index(base[0], binary(Op::Add, base[1], address[1]), base[2]));
  const std::string array = isStep(base) && !shifted ? object(base) : within(base, Primary);
  return fmt::format("{}[{}]", array, subscriptOf(withoutConversion(address[1])));
}

std::string Printer::subscriptOf(Expr index) {
  if (const auto constant = asInteger(index))
    return std::to_string(*constant);
  const bool outside = std::exchange(coined, false);
  const std::string text = print(index);
  return std::exchange(coined, outside) && detail == Detail::Remark ? "..." : text;
}

Printer::Text Printer::renderInterval(Expr code) {
  const IntervalOp op = *intervalOpOf(code);
  if (op == IntervalOp::Plus || op == IntervalOp::Minus || op == IntervalOp::Times) {
    const std::string left = print(code[0]);
    return {fmt::format("({} {} {})", left, ir::nameOf(op), within(code[1], Unary)), Primary};
  }
  return {fmt::format("{}({})", ir::nameOf(op), list(code->operands)), Primary};
}

Printer::Text Printer::render(Expr expr) {
  switch (expr->op) {
  case Op::Constant:
    if (const auto value = asInteger(expr); value && *value >= 0 && detail != Detail::Whole)
      return {std::to_string(*value), Primary};
    return {literalOf(expr).value_or(spellBits(expr)), Unary};
  case Op::Variable:
  case Op::Array:
    return {nameOf(expr), Primary};
  case Op::Element: {
    const std::string array = print(expr[0]);
    return {fmt::format("{}[{}]", array,
                        detail == Detail::Remark ? subscriptOf(expr[1]) : print(expr[1])),
            Primary};
  }
  case Op::Load:
    return {object(expr[0]), isStep(expr[0]) || isCell(expr) ? Primary : Unary};
  case Op::Index:
  case Op::Field:
  case Op::Cell:
    return {"&" + object(expr), Unary};
  case Op::Convert:
    // The size of a vector is a difference of its pointers.
    coined = coined || expr[0]->type == Type::Pointer;
    if (detail != Detail::Whole)
      return {within(expr[0], Unary), Primary};
    return {fmt::format("({}){}", spell(expr->type), within(expr[0], Unary)), Unary};
  case Op::BitCast:
    return {fmt::format("bitCast<{}>({})", spell(expr->type), print(expr[0])), Primary};
  case Op::Negate:
  case Op::Not:
  case Op::Complement:
    return {fmt::format("{}{}", operatorOf(expr->op).symbol, within(expr[0], Primary)), Unary};
  case Op::Select: {
    const std::string condition = within(expr[0], Conditional + 1);
    const std::string then = within(expr[1], Conditional + 1);
    return {fmt::format("{} ? {} : {}", condition, then, print(expr[2])), Conditional};
  }
  case Op::Min:
  case Op::Max:
    return {fmt::format("{}({})", expr->op == Op::Min ? "least" : "greatest", list(expr->operands)),
            Primary};
  case Op::Call:
    return {fmt::format("{}({})", calleeName(expr), list(expr->operands)), Primary};
  case Op::Interval:
    return renderInterval(expr);
  default:
    const Operator infix = operatorOf(expr->op);
    const std::string left = within(expr[0], infix.left);
    return {fmt::format("{} {} {}", left, infix.symbol, within(expr[1], infix.right)),
            infix.precedence};
  }
}

std::size_t Printer::numberOf(unsigned label) {
  return labels.try_emplace(label, labels.size() + 1).first->second;
}

std::string Printer::loopHeading(const Stmt &loop) {
  std::string text = loop.isParallel() ? "parallel " : "for ";
  text += print(loop.target) + " in [";
  text += print(loop.value) + ", ";
  text += print(loop.limit) + ")";
  if (loop.step != 1)
    text += fmt::format(" by {}", loop.step);
  if (loop.isParallel())
    text += fmt::format(" along {}", "xyz"[loop.schedule.axis]);
  if (loop.schedule.mostTrips)
    text += ", at most " + print(loop.schedule.mostTrips);
  return loop.schedule.kind == Schedule::Kind::Waves ? text + ", in waves" : text;
}

std::string Printer::reductionHeading(const Stmt &stmt) {
  static constexpr std::array orders{"in order", "as a tree", "atomically"};
  const auto &[kind, op, order, nan] = stmt.reduction;
  const std::string target = print(stmt.target);
  const std::string value = print(stmt.value);
  if (kind == Reduction::Kind::Last)
    return fmt::format("reduce {} = last {}", target, value);
  const std::string_view symbol =
      op == Op::Min ? "least" : (op == Op::Max ? "greatest" : operatorOf(op).symbol);
  if (kind == Reduction::Kind::Extremum)
    return fmt::format("reduce {} = {} if it is {}", target, value, symbol);
  return fmt::format("reduce {} {}= {} {}{}", target, symbol, value,
                     orders.at(static_cast<std::size_t>(order)),
                     stmt.limit ? ", at " + print(stmt.limit) : "");
}

std::string Printer::heading(const Stmt &stmt) {
  switch (stmt.kind) {
  case Stmt::Kind::Declare:
    return fmt::format("{} {}{}", spell(stmt.target->type), print(stmt.target),
                       stmt.target->op == Op::Array ? fmt::format("[{}]", stmt.target->integer)
                                                    : "");
  case Stmt::Kind::Assign: {
    const std::string target = print(stmt.target);
    return fmt::format("{} = {}", target, print(stmt.value));
  }
  case Stmt::Kind::If:
    return "if " + print(stmt.value);
  case Stmt::Kind::Loop:
    return fmt::format("loop {}", numberOf(stmt.label));
  case Stmt::Kind::Block:
    return fmt::format("block {}", numberOf(stmt.label));
  case Stmt::Kind::Leave:
    return fmt::format("leave {}", numberOf(stmt.label));
  case Stmt::Kind::For:
    return loopHeading(stmt);
  case Stmt::Kind::Require:
    return "require " + print(stmt.value);
  case Stmt::Kind::Reduce:
    return reductionHeading(stmt);
  case Stmt::Kind::Visit:
    if (stmt.limit && stmt.limit->op == Op::Load && stmt.limit->type == Type::U8)
      return "test " + print(stmt.target) + " to " + print(stmt.limit);
    if (stmt.value->op == Op::Call)
      return print(stmt.value);
    return (stmt.value == boolean(true) ? "visit to write " : "visit to read ") +
           print(stmt.target);
  }
  llvm_unreachable("a statement of no kind");
}

std::string Printer::print(const Body &body, int depth) {
  const std::string margin(2 * static_cast<std::size_t>(depth), ' ');
  std::string text;
  for (const Stmt &stmt : body) {
    text += margin + heading(stmt) + "\n";
    text += print(stmt.body, depth + 1);
    if (!stmt.otherwise.empty())
      text += margin + "else\n" + print(stmt.otherwise, depth + 1);
  }
  return text;
}

std::string describe(Expr expr) { return Printer(Printer::Detail::Remark).print(expr); }

std::string print(const Body &body) { return Printer().print(body); }

std::string print(const Region &region) {
  Printer printer;
  std::string text;
  for (const Input &input : region.inputs)
    text += fmt::format(
        "  input {} {}: {} {}{}{}\n", spell(input.variable->type), printer.nameOf(input.variable),
        spell(input.kind), input.exported ? "exported " + input.exported->address : input.spelling,
        input.bytes ? fmt::format(", {} bytes", input.bytes) : "", input.liveAfter ? "" : ", dead");
  for (const std::string &check : region.layoutChecks)
    text += fmt::format("  layout {}\n", check);
  return text + printer.print(region.body);
}

} // namespace looplift::ir
