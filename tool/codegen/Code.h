// C++ text from the IR: what kernels and launch code have in common.
#pragma once

#include "analysis/Accesses.h"
#include "ir/Literal.h"
#include "ir/Print.h"

#include <map>
#include <string>

namespace looplift::codegen {

/// Keeps the user's names unless they mean something in CUDA, C++ or the runtime.
class CodePrinter : public ir::Printer {
public:
  /// The same name, in a kernel and in its launch code, for an array's handle.
  std::string nameOf(const analysis::Array &array);
  using Printer::nameOf;
  /// From now on the variable is written as this text.
  void spellAs(ir::Expr variable, std::string text);

  /// The variables and constant tables that have been printed under their own names.
  std::set<ir::Expr> used;

protected:
  std::string special(ir::Expr expr) override;
  [[nodiscard]] std::string legalName(const std::string &wanted) const override;

private:
  std::map<analysis::Array, std::string> arrays;
  std::map<ir::Expr, std::string> spellings;
};

/// Writes statements, declaring each variable in the smallest scope that serves.
class BodyWriter {
public:
  /// `outer` are assigned in the body but declared by the caller. `initial` has values on entry.
  BodyWriter(CodePrinter &printer, const ir::Body &body, const ir::ExprSet &outer,
             ir::ExprMap initial);
  BodyWriter(const BodyWriter &) = delete;
  BodyWriter &operator=(const BodyWriter &) = delete;
  virtual ~BodyWriter() = default;

  std::string write();

protected:
  /// The statement's text, where it differs from the usual.
  virtual std::optional<std::string> special(const ir::Stmt & /*stmt*/) { return std::nullopt; }
  std::string write(const ir::Body &list);
  /// A statement that governs a list: `if (x)`, `for (...)`.
  std::string governed(const std::string &head, const ir::Body &list);
  std::string assignment(const ir::Stmt &stmt);

  CodePrinter &printer;

private:
  std::string write(const ir::Stmt &stmt);
  std::string writeLoop(const ir::Stmt &loop);
  std::string withLabel(const ir::Stmt &stmt, const std::string &text);
  std::string declaration(ir::Expr storage);
  void placeDeclarations(const ir::Body &list, const ir::ExprSet &variables);

  const ir::Body &body;
  ir::ExprMap initial;
  ir::ExprSet assigned;
  std::map<ir::Expr, int> assignments;
  std::set<const ir::Stmt *> declaring;
  ir::ExprSet declaredFirst;
  std::map<unsigned, std::string> labels;
  /// What a `break` would leave, and the blocks that end with each loop.
  std::set<unsigned> leftByBreak;
  std::multimap<const ir::Stmt *, unsigned> endsBlock;
};

/// Definitions of the constant tables among them.
std::string defineTables(CodePrinter &printer, const std::set<ir::Expr> &used);
/// "heat.c:54", safe in a comment.
std::string placeOf(const ir::Location &where);
/// For comparing code that comes from different lines.
std::string withoutComments(const std::string &text);

} // namespace looplift::codegen
