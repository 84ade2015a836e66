// The IR as text, in C's syntax. Dumps, remarks and kernels all print expressions through this.
#pragma once

#include "ir/Region.h"

#include <map>
#include <set>
#include <string>

namespace looplift::ir {

/// Prints with the fewest parentheses. Subclasses spell some operations their own way.
class Printer {
public:
  Printer() = default;
  Printer(const Printer &) = default;
  Printer &operator=(const Printer &) = default;
  virtual ~Printer() = default;

  std::string print(Expr expr);
  /// Parenthesised unless it binds as tightly as a unary operator.
  std::string operand(Expr expr);
  /// The user's name, with a number if another variable has it. The same on every call.
  std::string nameOf(Expr storage);
  /// Chooses the name that nameOf() starts from, unless it has one already.
  void rename(Expr storage, const std::string &wanted);
  /// A name that nothing else has.
  std::string claim(const std::string &asked);

protected:
  /// Text that binds like a call or a subscript, or empty for the usual spelling.
  virtual std::string special(Expr expr);
  [[nodiscard]] virtual std::string legalName(const std::string &wanted) const { return wanted; }

private:
  struct Text {
    std::string text;
    int precedence;
  };
  Text render(Expr expr);
  std::string within(Expr expr, int precedence);
  std::string object(Expr address);
  Text renderBinary(Expr expr);

  std::map<Expr, std::string> names;
  std::set<std::string> taken;
  std::map<std::string, unsigned> lastNumber;
};

/// For a remark: "a[i - 1][j]", without the conversions.
std::string describe(Expr expr);
std::string print(const Body &body);
std::string print(const Region &region);

} // namespace looplift::ir
