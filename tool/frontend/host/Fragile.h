// Finds the text whose meaning a guard round it would change, and takes it from all that offer it.
//   return model;                           a move would become a copy
//   decltype(auto) x = p.place;             a copy would become a reference
//   for (double x : summary().probes)       the temporary would die before the loop
//   start(&(struct job){1, 4});             in C, the literal would die with the guard's block
// Instantiations share their text, so what is fragile in one is so in all. The statement round such
// text is guarded from outside.
#pragma once

#include "frontend/parse/Program.h"
#include "ir/HostProgram.h"

#include <clang/AST/Expr.h>

#include <set>

namespace looplift::frontend {

class FragileText {
public:
  explicit FragileText(const Program &program) : program(program) {}

  /// Takes each statement and expression of a user's function.
  void note(const clang::Stmt *node, const clang::FunctionDecl *function, bool isTemplate);
  /// Nothing at all may stand round it.
  void keepAsSpelled(const clang::Expr *expression, const clang::ASTContext &context);
  void withholdFrom(ir::HostFunction &function) const;

private:
  void keepIfNamed(const clang::Expr *value, bool members, const clang::ASTContext &context);

  const Program &program;
  std::set<ir::Span> spelled;
  /// These may follow a comma, but must not pass through a function.
  std::set<ir::Span> temporaries;
};

/// Where an expression is written, if text can be put round it there.
std::optional<ir::Span> textOf(const clang::Expr *expression, const Program &program,
                               const clang::ASTContext &context);

} // namespace looplift::frontend
