// What the text of OpenMP constructs says about a variable.
//   _Pragma("omp parallel private(t)") { double row[9]; ... }      each thread has a t and a row
#pragma once

#include <clang/AST/Decl.h>
#include <clang/AST/Stmt.h>

namespace looplift::frontend::lower {

/// `omp for` or `omp for simd`.
bool isSharedLoop(const clang::Stmt *statement);
/// The same, or either with `parallel`.
bool sharesIterations(const clang::Stmt *statement);

/// The function whose local it is, also from within a construct.
const clang::DeclContext *ownerOf(const clang::VarDecl *variable);
bool isDeclaredIn(const clang::Stmt *root, const clang::Decl *variable);
/// Whether the directive's statement declares it, or a `private` clause names it.
bool isPrivateIn(const clang::Stmt *directive, const clang::Decl *variable);

struct Mentions {
  unsigned all = 0;
  unsigned reads = 0; ///< Those that only read the variable.
};

Mentions mentionsOf(const clang::Stmt *statement, const clang::Decl *variable);

} // namespace looplift::frontend::lower
