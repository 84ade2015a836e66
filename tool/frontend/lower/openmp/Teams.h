// Which OpenMP constructs mean the same with one thread as with many, and so lower serially.
//   #pragma omp parallel
//   { double most = 0;
//     _Pragma("omp for") for (...) ...
//     _Pragma("omp critical") top = fmax(top, most); }
// A statement that every thread runs on shared data, such as `a[0] += 1`, rules a region out.
// This is what the syntax shows. TeamSize.h follows the values once a region is lowered.
#pragma once

#include "frontend/lower/facts/Knowledge.h"

#include <clang/AST/Stmt.h>

namespace looplift::frontend::lower {

/// A `parallel for` or `parallel loop`, a `simd`, or a `parallel` that shares out loops and repeats
/// nothing visible.
bool isSelfContainedParallelLoop(const clang::Stmt *statement);
/// Such a `parallel` whose clauses touch no data, so that one thread can launch each `omp for` in
/// it while the others wait.
bool lendsItsLoops(const clang::Stmt *statement);
/// Whether a loop of such a region takes from a thread's variables only what all threads hold
/// alike, and leaves nothing in them. `function` holds the region.
bool canBeLent(Knowledge &knowledge, const clang::FunctionDecl *function, const clang::Stmt *region,
               const clang::Stmt *loop);
/// Whether the clauses are all understood, and their expressions change nothing.
bool hasPlainClauses(const clang::Stmt *directive);
/// Whether the statement only uses the array in statements such as `counts[bin] += 1;`.
bool isOnlyAddedTo(const clang::Stmt *statement, const clang::ValueDecl *array);
/// `omp for` or `omp for simd`.
bool isSharedLoop(const clang::Stmt *statement);

} // namespace looplift::frontend::lower
