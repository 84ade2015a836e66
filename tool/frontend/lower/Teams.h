// Which OpenMP constructs mean the same with one thread as with many, and so lower serially.
//   #pragma omp parallel
//   { double most = 0;
//     _Pragma("omp for") for (...) ...
//     _Pragma("omp critical") top = fmax(top, most); }
// A statement that every thread runs on shared data, such as `a[0] += 1`, rules a region out.
#pragma once

#include <clang/AST/Stmt.h>

namespace looplift::frontend::lower {

/// A `parallel for`, a `simd`, or a `parallel` that shares out loops and repeats nothing visible.
bool isSelfContainedParallelLoop(const clang::Stmt *statement);
/// Such a `parallel` whose clauses touch no data, so that one thread can launch each `omp for` in
/// it while the others wait.
bool lendsItsLoops(const clang::Stmt *statement);
/// `omp for` or `omp for simd`.
bool isSharedLoop(const clang::Stmt *statement);

} // namespace looplift::frontend::lower
