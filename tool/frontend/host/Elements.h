// Finds the accesses whose place is known when their function begins.
//   void scale(double m[5][5], Cell *c) { m[2][3] *= c->weight; }     in m[2], and in c[0]
// Only through a parameter that never changes, or `this`, and by constant subscripts within bounds.
#pragma once

#include "ir/HostProgram.h"

#include <clang/AST/Expr.h>
#include <llvm/ADT/SmallPtrSet.h>

namespace looplift::frontend {

class Elements {
public:
  /// `function` may be null, and then nothing is found.
  explicit Elements(const clang::FunctionDecl *function);

  [[nodiscard]] std::optional<ir::Element> around(const clang::Expr *lvalue) const;

private:
  [[nodiscard]] std::optional<ir::Element> at(const clang::Expr *pointer, std::int64_t index) const;
  [[nodiscard]] std::optional<ir::Element> make(std::string base, clang::QualType type,
                                                std::int64_t index) const;

  const clang::FunctionDecl *function;
  llvm::SmallPtrSet<const clang::Decl *, 8> steady;
};

} // namespace looplift::frontend
