#include "ir/Wording.h"

#include "ir/Print.h"
#include "ir/Walk.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace looplift::ir {

bool isUsersName(std::string_view name) {
  return !name.empty() && !name.starts_with("__") &&
         (name.size() == 1 || name[0] != '_' || name[1] < 'A' || name[1] > 'Z');
}

bool isUsersMember(Expr field) {
  const bool isOfComplex = (field->name == "re" || field->name == "im") &&
                           field[0]->op == Op::Field && !isUsersName(field[0]->name);
  return isUsersName(field->name) && !isOfComplex;
}

std::optional<std::string> quoteForUser(Expr expr) {
  Printer printer(Printer::Detail::Remark);
  const std::string text = printer.print(expr);
  return printer.hasCoinedWords() ? std::nullopt : std::optional("'" + text + "'");
}

std::string describeCheck(Expr condition) {
  constexpr std::size_t MostNames = 4;
  ExprSet variables;
  addStorage(condition, variables);
  std::set<std::string> distinct;
  for (const Expr variable : variables)
    if (const std::optional<std::string> name = quoteForUser(variable))
      distinct.insert(*name);
  std::vector<std::string> names(distinct.begin(), distinct.end());
  if (names.size() > MostNames) {
    names.resize(MostNames);
    names.back() = "others";
  }
  return fmt::format("a check{}{} at launch", names.empty() ? "" : " of ", fmt::join(names, ", "));
}

} // namespace looplift::ir
