// What is known of the standard library's algorithms by their names.
//   std::count_if(std::execution::par, first, last, test)     std::ranges::count_if(v, test)
#pragma once

#include <clang/AST/Expr.h>

namespace looplift::frontend::lower {

enum class Algorithm : std::uint8_t {
  None,
  Moves, ///< It only copies or fills.
  Computes,
  Sorts, ///< Each element's place depends on all the others.
};

/// For those that go through a whole range.
Algorithm algorithmOf(const clang::CallExpr *call);
/// Whether the elements of its first range are characters or strings.
bool worksOnText(const clang::CallExpr *call);
/// The class of the execution policy that it takes, or null.
const clang::RecordDecl *policyOf(const clang::FunctionDecl *algorithm);

} // namespace looplift::frontend::lower
