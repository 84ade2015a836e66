// New vectors of numbers whose cells the device can make as well as the host.
//   std::vector<double> half = u;     std::vector<double> rate(n, 0.0);
#pragma once

#include <clang/AST/ExprCXX.h>

namespace looplift::frontend::lower {

/// Whether it copies such a vector that outlives the expression.
bool copiesVector(const clang::CXXConstructExpr *construction);

struct FreshVector {
  const clang::VarDecl *variable;
  const clang::Expr *value; ///< A constant. Null for zero.
  std::size_t declaration;  ///< The index of its statement.
};

/// Those that the statement at `at` names, and that the declarations just before it have filled
/// with one value and not used.
std::vector<FreshVector> freshVectorsBefore(llvm::ArrayRef<const clang::Stmt *> block,
                                            std::size_t at);

} // namespace looplift::frontend::lower
