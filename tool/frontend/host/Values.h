// The user's operators and constructors that do arithmetic on small classes of numbers.
//   inline Vec operator-(const Vec &a, const Vec &b) { return Vec(a.x - b.x, a.y - b.y); }
// They can have no clones, and guards in their text would keep a compiler from inlining them. So
// they count as a library's, as those of std::complex do: a caller guards the operands.
#pragma once

#include <clang/AST/Decl.h>

namespace looplift::frontend {

/// Of a definition.
bool onlyComputesValues(const clang::FunctionDecl *function);

} // namespace looplift::frontend
