#include "ir/Print.h"

#include "ir/Address.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>
#include <cmath>
#include <limits>

namespace looplift::ir {
namespace {

constexpr int Conditional = 1;
constexpr int Additive = 10;
constexpr int Unary = 12;
constexpr int Primary = 13;

struct Operator {
  std::string_view symbol;
  int precedence;
};

Operator operatorOf(Op op) {
  static const std::map<Op, Operator> table{
      {Op::Or, {"||", 2}},         {Op::And, {"&&", 3}},          {Op::BitOr, {"|", 4}},
      {Op::BitXor, {"^", 5}},      {Op::BitAnd, {"&", 6}},        {Op::Equal, {"==", 7}},
      {Op::NotEqual, {"!=", 7}},   {Op::Less, {"<", 8}},          {Op::LessEqual, {"<=", 8}},
      {Op::Greater, {">", 8}},     {Op::GreaterEqual, {">=", 8}}, {Op::ShiftLeft, {"<<", 9}},
      {Op::ShiftRight, {">>", 9}}, {Op::Add, {"+", Additive}},    {Op::Subtract, {"-", Additive}},
      {Op::Multiply, {"*", 11}},   {Op::Divide, {"/", 11}},       {Op::Remainder, {"%", 11}},
      {Op::Negate, {"-", Unary}},  {Op::Not, {"!", Unary}},       {Op::Complement, {"~", Unary}}};
  return table.at(op);
}

/// The operator that a call is named after, as those of intervals are.
std::optional<Op> overloadedBy(Expr call) {
  for (const Op op : {Op::Add, Op::Subtract, Op::Multiply})
    if (call->name == operatorOf(op).symbol)
      return op;
  return std::nullopt;
}

std::string spellReal(Type type, double value) {
  const auto narrow = static_cast<float>(value);
  if (!std::isfinite(value))
    return type == Type::F32
               ? fmt::format("bitCast<float>({:#x}U)", std::bit_cast<std::uint32_t>(narrow))
               : fmt::format("bitCast<double>({:#x}UL)", std::bit_cast<std::uint64_t>(value));
  std::string text = type == Type::F32 ? fmt::format("{}", narrow) : fmt::format("{}", value);
  if (text.find_first_of(".e") == std::string::npos)
    text += ".0";
  return type == Type::F32 ? text + "f" : text;
}

std::string spellConstant(Expr constant) {
  const std::int64_t value = constant->integer;
  switch (constant->type) {
  case Type::F32:
  case Type::F64:
    return spellReal(constant->type, constant->real);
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

/// Leaves out what the user did not write.
class RemarkPrinter : public Printer {
protected:
  std::string special(Expr expr) override {
    if (expr->op == Op::Variable && !expr->name.empty())
      return expr->name;
    if (const auto value = asInteger(expr); value && *value >= 0)
      return std::to_string(*value);
    return expr->op == Op::Convert ? operand(expr[0]) : "";
  }
};

class BodyPrinter {
public:
  Printer printer;
  std::string text;

  void print(const Body &body, int depth) {
    for (const Stmt &stmt : body) {
      text += std::string(2 * static_cast<std::size_t>(depth), ' ') + heading(stmt) + "\n";
      print(stmt.body, depth + 1);
      if (!stmt.otherwise.empty()) {
        text += std::string(2 * static_cast<std::size_t>(depth), ' ') + "else\n";
        print(stmt.otherwise, depth + 1);
      }
    }
  }

private:
  std::size_t numberOf(unsigned label) {
    return labels.try_emplace(label, labels.size() + 1).first->second;
  }

  std::string heading(const Stmt &stmt) {
    const std::string target = stmt.target ? printer.print(stmt.target) : "";
    const std::string value = stmt.value ? printer.print(stmt.value) : "";
    switch (stmt.kind) {
    case Stmt::Kind::Declare:
      return fmt::format("{} {}{}", spell(stmt.target->type), target,
                         stmt.target->op == Op::Array ? fmt::format("[{}]", stmt.target->integer)
                                                      : "");
    case Stmt::Kind::Assign:
      return fmt::format("{} = {}", target, value);
    case Stmt::Kind::If:
      return "if " + value;
    case Stmt::Kind::Loop:
      return fmt::format("loop {}", numberOf(stmt.label));
    case Stmt::Kind::Block:
      return fmt::format("block {}", numberOf(stmt.label));
    case Stmt::Kind::Leave:
      return fmt::format("leave {}", numberOf(stmt.label));
    case Stmt::Kind::For:
      return fmt::format("for {} in [{}, {}){}", target, value, printer.print(stmt.limit),
                         stmt.step == 1 ? "" : fmt::format(" by {}", stmt.step));
    case Stmt::Kind::Assume:
      return "assume " + value;
    }
    return "";
  }

  std::map<unsigned, std::size_t> labels;
};

std::string_view spell(Input::Kind kind) {
  if (kind == Input::Kind::Address)
    return "address";
  return kind == Input::Kind::Scalar ? "scalar" : "exposed scalar";
}

} // namespace

std::string Printer::print(Expr expr) { return render(expr).text; }
std::string Printer::operand(Expr expr) { return within(expr, Unary); }
std::string Printer::special(Expr /*expr*/) { return ""; }

std::string Printer::claim(const std::string &asked) {
  const std::string wanted = legalName(asked);
  const std::string stem = wanted.empty() ? "t" : wanted;
  std::string name = wanted;
  while (name.empty() || !taken.insert(name).second)
    name = fmt::format("{}{}{}", stem, wanted.empty() ? "" : "_", ++lastNumber[stem]);
  return name;
}

void Printer::rename(Expr storage, const std::string &wanted) {
  if (!names.contains(storage))
    names[storage] = claim(wanted);
}

std::string Printer::nameOf(Expr storage) {
  rename(storage, storage->name);
  return names[storage];
}

std::string Printer::within(Expr expr, int precedence) {
  Text inner = render(expr);
  return inner.precedence >= precedence ? std::move(inner.text) : "(" + inner.text + ")";
}

/// The lvalue at an address.
std::string Printer::object(Expr address) {
  if (!isStep(address))
    return "*" + operand(address);
  const Expr base = address[0];
  if (address->op == Op::Field)
    return isStep(base) ? object(base) + "." + address->name
                        : within(base, Primary) + "->" + address->name;
  const bool shifted = base->op == Op::Index && base[2] == address[2];
  const Expr subscript = address[1]->op == Op::Convert ? address[1][0] : address[1];
  const auto constant = asInteger(subscript);
  const std::string array = isStep(base) && !shifted ? object(base) : within(base, Primary);
  return fmt::format("{}[{}]", array, constant ? std::to_string(*constant) : print(subscript));
}

Printer::Text Printer::renderBinary(Expr expr) {
  const auto [symbol, precedence] = operatorOf(expr->op);
  // Few people know how the bitwise operators bind.
  const bool bitwise = expr->op >= Op::ShiftLeft && expr->op <= Op::BitXor;
  const std::string left = within(expr[0], bitwise ? Unary : precedence);
  const std::string right = within(expr[1], bitwise ? Unary : precedence + 1);
  return {fmt::format("{} {} {}", left, symbol, right), precedence};
}

Printer::Text Printer::render(Expr expr) {
  if (std::string text = special(expr); !text.empty())
    return {std::move(text), Primary};
  switch (expr->op) {
  case Op::Constant:
    return {spellConstant(expr), Unary};
  case Op::Variable:
  case Op::Array:
    return {nameOf(expr), Primary};
  case Op::Element:
    return {fmt::format("{}[{}]", print(expr[0]), print(expr[1])), Primary};
  case Op::Load:
    return {object(expr[0]), isStep(expr[0]) ? Primary : Unary};
  case Op::Index:
  case Op::Field:
    return {"&" + object(expr), Unary};
  case Op::Convert:
    return {fmt::format("({}){}", spell(expr->type), operand(expr[0])), Unary};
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
  case Op::Call: {
    if (const std::optional<Op> op = overloadedBy(expr)) {
      const auto [symbol, precedence] = operatorOf(*op);
      const std::string left = within(expr[0], precedence);
      return {fmt::format("{} {} {}", left, symbol, within(expr[1], precedence + 1)), precedence};
    }
    std::vector<std::string> arguments;
    arguments.reserve(expr->operands.size());
    for (const Expr argument : expr->operands)
      arguments.push_back(print(argument));
    const std::string extreme = expr->op == Op::Min ? "least" : "greatest";
    return {fmt::format("{}({})", expr->op == Op::Call ? expr->name : extreme,
                        fmt::join(arguments, ", ")),
            Primary};
  }
  default:
    return renderBinary(expr);
  }
}

std::string describe(Expr expr) { return RemarkPrinter().print(expr); }

std::string print(const Body &body) {
  BodyPrinter out;
  out.print(body, 1);
  return out.text;
}

std::string print(const Region &region) {
  BodyPrinter out;
  for (const Input &input : region.inputs)
    out.text += fmt::format("  input {} {}: {} {}{}{}\n", spell(input.variable->type),
                            out.printer.nameOf(input.variable), spell(input.kind),
                            input.exported ? "exported " + input.exported->address : input.spelling,
                            input.bytes ? fmt::format(", {} bytes", input.bytes) : "",
                            input.liveAfter ? "" : ", dead");
  for (const std::string &check : region.layoutChecks)
    out.text += fmt::format("  layout {}\n", check);
  out.print(region.body, 1);
  return out.text;
}

} // namespace looplift::ir
