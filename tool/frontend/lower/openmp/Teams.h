// Which OpenMP constructs mean the same with one thread as with many, and so lower serially.
//   #pragma omp parallel
//   { double most = 0;
//     _Pragma("omp for") for (...) ...
//     _Pragma("omp critical") top = fmax(top, most); }
// A statement that every thread runs on shared data, such as `a[0] += 1`, rules a region out.
// This is what the syntax shows. TeamSize.h follows the values once a region is lowered.
#pragma once

#include <clang/AST/Stmt.h>

namespace looplift::frontend::lower {

/// A `parallel for` or `parallel loop`, a `simd`, or a `parallel` that shares out loops and repeats
/// nothing visible.
bool isSelfContainedParallelLoop(const clang::Stmt *statement);
/// A `parallel` whose master may launch each `omp for` in it while the others wait.
bool lendsItsLoops(const clang::Stmt *statement);
/// Whether a `private` clause of the directive names it.
bool isNamedPrivate(const clang::Stmt *directive, const clang::Decl *variable);
/// Whether the clauses are all understood, and their expressions change nothing.
bool hasPlainClauses(const clang::Stmt *directive);
/// Whether the statement only uses the array in statements such as `counts[bin] += 1;`.
bool isOnlyAddedTo(const clang::Stmt *statement, const clang::ValueDecl *array);
/// `omp for` or `omp for simd`.
bool isSharedLoop(const clang::Stmt *statement);

struct Mentions {
  unsigned all = 0;
  unsigned reads = 0; ///< Those that only read the variable.
};

Mentions mentionsOf(const clang::Stmt *statement, const clang::Decl *variable);

} // namespace looplift::frontend::lower
