// The IR as text, in C's syntax, for dumps and remarks.
#pragma once

#include "ir/Region.h"

#include <map>
#include <set>
#include <span>
#include <string>

namespace looplift::ir {

/// How tightly C's operators bind.
namespace precedence {
constexpr int Conditional = 1;
constexpr int Unary = 12;
constexpr int Primary = 13;
} // namespace precedence

struct Operator {
  std::string_view symbol;
  int precedence;
  /// What its operands must bind as, to need no parentheses.
  int left;
  int right;
};

/// For the unary and binary operations that C has an operator for.
Operator operatorOf(Op op);
/// Of any constant but an infinity or a NaN, which have no literal.
std::optional<std::string> literalOf(Expr constant);

/// Prints with the fewest parentheses.
class Printer {
public:
  enum class Detail : std::uint8_t {
    Whole,
    /// No conversions.
    Subscript,
    /// As the user wrote it: no conversions, and no numbers to tell equal names apart.
    Remark,
  };

  explicit Printer(Detail detail = Detail::Whole) : detail(detail) {}

  std::string print(Expr expr);
  /// A statement a line, indented by two spaces for each level.
  std::string print(const Body &body, int depth = 1);
  /// The user's name, with a number if another variable has it. The same on every call.
  std::string nameOf(Expr storage);
  /// Whether a Remark has needed words that are not the user's, outside subscripts.
  [[nodiscard]] bool hasCoinedWords() const { return coined; }

private:
  struct Text {
    std::string text;
    int precedence;
  };

  Text render(Expr expr);
  Text renderInterval(Expr code);
  std::string within(Expr expr, int precedence);
  std::string list(std::span<const Expr> items);
  std::string object(Expr address);
  std::string subscriptOf(Expr index);
  std::string heading(const Stmt &stmt);
  std::string loopHeading(const Stmt &loop);
  std::string reductionHeading(const Stmt &stmt);
  std::size_t numberOf(unsigned label);

  Detail detail;
  bool coined = false;
  std::map<Expr, std::string> names;
  std::set<std::string> taken;
  std::map<std::string, unsigned> lastNumber;
  std::map<unsigned, std::size_t> labels;
};

/// For a remark: "a[i - 1][j]", without the conversions.
std::string describe(Expr expr);

std::string print(const Body &body);
std::string print(const Region &region);

} // namespace looplift::ir
