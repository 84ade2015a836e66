#include "codegen/HostPrinter.h"

#include "ir/Math.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace looplift::codegen {

using namespace ir;

std::string HostPrinter::special(Expr expr) {
  // The tables that a survey follows are the ones that the mirrors watch.
  if (expr->op == Op::Load && expr->type == Type::Pointer && loader == "look")
    return fmt::format("valueAt<Address>(pointer({}))", print(expr[0]));
  if (expr->op == Op::Load)
    return fmt::format("launch.{}<{}>(pointer({}))", loader, spell(expr->type), print(expr[0]));
  if ((expr->op == Op::Divide || expr->op == Op::Remainder) && !isFloat(expr->type) &&
      asInteger(expr[1]).value_or(0) <= 0)
    return fmt::format("{}<{}>({}, {})", expr->op == Op::Divide ? "quotient" : "modulo",
                       spell(expr->type), print(expr[0]), print(expr[1]));
  if (expr->op == Op::Element)
    return fmt::format("entryOf({}, {})", print(expr[0]), print(expr[1]));
  // "looplift::clogReal" only stands in for the library's clog, which the host has. A survey must
  // follow the kernel.
  if (const std::string_view name = expr->op == Op::Call ? libraryName(expr->name) : "";
      name.starts_with('c') && name != expr->name && loader != "look") {
    std::vector<std::string> numbers;
    for (std::size_t at = 0; at < expr->operands.size(); at += 2)
      numbers.push_back(fmt::format("{{{}, {}}}", print(expr[at]), print(expr[at + 1])));
    return fmt::format("libm::{}{}({}).{}", name, expr->type == Type::F32 ? "Float" : "Double",
                       fmt::join(numbers, ", "),
                       expr->name.ends_with("Real") ? "real" : "imaginary");
  }
  return CodePrinter::special(expr);
}

std::string HostPrinter::keyOf(const ExprSet &values) {
  std::vector<std::string> keys;
  for (const Expr value : values)
    keys.push_back("keyOf(" + print(value) + ")");
  return fmt::to_string(fmt::join(keys, ", "));
}

std::string HostPrinter::constant(Expr variable, const std::string &value) {
  return fmt::format("const {} {} = {};\n", ir::spell(variable->type), nameOf(variable), value);
}

} // namespace looplift::codegen
