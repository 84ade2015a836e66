// Finds the object in which an address lies, where the expression alone shows it.
//   w[i].x    in the variable w, if that is an array        p->x    in what parameter p denotes
//   p[i]      anywhere                                      std::move(v).size    in v
// Pointer variables are not followed, so most answers are Unknown, which is always safe.
#pragma once

#include "frontend/host/Registry.h"

#include <clang/AST/Expr.h>

namespace looplift::frontend {

class Origins {
public:
  explicit Origins(Registry &registry) : registry(registry) {}

  ir::Origin ofObject(const clang::Expr *lvalue);
  ir::Origin ofPointee(const clang::Expr *pointer);

  /// Set while the expressions at hand are a lambda's, whose `this` is not its own object.
  bool inLambda = false;

private:
  ir::Origin ofVariable(const clang::VarDecl *variable, bool captured);
  ir::Origin ofCast(const clang::CastExpr *cast);
  ir::Origin ofElement(const clang::Expr *pointer);
  ir::Origin ofEither(const clang::Expr *result);
  ir::Origin ofResult(const clang::CallExpr *call);
  /// Where a function's reference or pointer result lies, in terms of its parameters.
  ir::Origin returnedBy(const clang::FunctionDecl *function);
  bool isNeverChanged(const clang::ParmVarDecl *parameter);

  Registry &registry;
  llvm::DenseMap<const clang::FunctionDecl *, ir::Origin> results;
  llvm::DenseMap<const clang::ParmVarDecl *, bool> unchanged;
  llvm::SmallPtrSet<const clang::VarDecl *, 8> following;
};

/// A call's object, or null, and then its arguments.
std::vector<const clang::Expr *> operandsOf(const clang::CallExpr *call);

} // namespace looplift::frontend
