// The parts of a statement's own expressions that can be sites.
//   return std::sqrt(std::inner_product(first, last, first, 0.0));     a call with a value
//   State half = u;                                                    the copy of a vector
#pragma once

#include "frontend/lower/facts/LibraryLoops.h"
#include "ir/SiteForm.h"

#include <clang/AST/Expr.h>

namespace looplift::frontend::lower {

struct BulkOperand {
  ir::SiteForm form;
  const clang::Expr *node; ///< The call, or the construction of the copy.
  const clang::Expr *text;
  std::optional<ir::Span> span;
};

/// The outermost ones within a statement or an expression, but for those in its bodies. `own` is a
/// call that has been seen to, or null.
std::vector<BulkOperand> bulkOperandsOf(const Program &program, LibraryLoops &libraryLoops,
                                        const clang::FunctionDecl *function,
                                        const clang::Stmt *whole, const clang::Expr *own);

} // namespace looplift::frontend::lower
