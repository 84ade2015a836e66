// Tells which of the user's text would do the same in a second copy, and where a copy of a function
// would be found under another name.
//   double at(int i);  ...  sum += at(i);      a copy of each declaration serves the call as well
//   static int calls; ++calls;                 each copy would count for itself
//   assert(i < n);                             a copy under another name would print that name
#pragma once

#include "frontend/parse/Program.h"
#include "ir/HostProgram.h"

#include <clang/AST/Expr.h>
#include <llvm/ADT/DenseSet.h>

namespace looplift::frontend {

/// Of the node itself, whatever lies within it.
bool isUnique(const clang::Stmt *node);

/// For ir::HostFunction.
bool mayRepeatBody(const clang::FunctionDecl *function);
std::vector<ir::HostDeclaration> declarationsOf(const clang::FunctionDecl *function,
                                                const Program &program);

/// Where the calls of one function would take a clone's prefix.
class CalleeNames {
public:
  /// `caller` may be null.
  CalleeNames(const clang::FunctionDecl *caller, const Program &program);

  [[nodiscard]] std::optional<ir::Anchor> of(const clang::CallExpr *call) const;

private:
  const Program &program;
  /// The ends of those that stand for several, as in `(show(items), ...)`.
  llvm::DenseSet<clang::SourceLocation> expanded;
};

} // namespace looplift::frontend
