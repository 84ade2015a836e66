// Which OpenMP constructs mean the same with one thread as with many, and so lower serially.
//   #pragma omp parallel
//   { double most = 0;
//     _Pragma("omp for") for (...) ...
//     _Pragma("omp critical") top = fmax(top, most); }
// A statement that every thread runs on shared data, such as `a[0] += 1`, rules a region out.
// This is what the syntax shows. TeamSize.h follows the values once a region is lowered.
#pragma once

#include "frontend/parse/Program.h"

namespace looplift::frontend::lower {

/// A `parallel for` or `parallel loop`, a `simd`, or a `parallel` that shares out loops and repeats
/// nothing visible.
bool isSelfContainedParallelLoop(const clang::Stmt *statement);
/// A `parallel` whose master may launch each `omp for` in it while the others wait.
bool lendsItsLoops(const clang::Stmt *statement);
/// Whether the clauses are all understood, and their expressions change nothing.
bool hasPlainClauses(const clang::Stmt *directive);
/// Whether the statement only uses the array in statements such as `counts[bin] += 1;`.
bool isOnlyAddedTo(const clang::Stmt *statement, const clang::ValueDecl *array);
/// `while (!ready[j]) { _Pragma("omp flush") }`
bool isWait(const clang::Stmt *statement);

/// Finds the statements that every thread of a team must run, since they share loops out.
class SharedLoops {
public:
  explicit SharedLoops(const Program &program) : program(program) {}

  /// Also through direct calls, but not within another construct.
  bool areReachedBy(const clang::Stmt *statement);

private:
  bool areReachedBy(const clang::FunctionDecl *function);

  const Program &program;
  llvm::DenseMap<const clang::FunctionDecl *, bool> reached;
};

} // namespace looplift::frontend::lower
