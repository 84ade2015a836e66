// Memory of which each thread of an OpenMP team has its own, and that only shared loops touch.
//   void solve(double *row) { _Pragma("omp for") for (...) { row[j] = ...; ... } }
//   { double line[99]; solve(line); }       or       solve(rows[omp_get_thread_num()]);
// If each of those loops fills what it reads, one thread's part can stand for all. That is for
// sites/WorkSpaces.h to check. Here the pointers are followed through the whole program.
#pragma once

#include "frontend/parse/Program.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include <set>

namespace looplift::frontend::lower {

struct WorkSpaces {
  /// The arrays and pointers that lead to one.
  llvm::DenseSet<const clang::Decl *> variables;
  /// By the directive of a loop: a number for each that it uses.
  llvm::DenseMap<const clang::Stmt *, std::set<unsigned>> ofLoops;
  /// By that number: the one variable that leads to it, if there is no other.
  llvm::DenseMap<unsigned, const clang::VarDecl *> soleHolders;
  /// The local arrays that are one, also those that only callees use.
  llvm::DenseSet<const clang::Decl *> localArrays;
  /// By a call outside the loops: the numbers of those that its callee declares.
  llvm::DenseMap<const clang::Stmt *, std::set<unsigned>> ofCalls;
  /// The thread numbers that choose a thread's part: `me` in `rows[me]`.
  llvm::DenseSet<const clang::Stmt *> picks;
  /// The local that takes the value of a call of omp_get_thread_num(), by that call.
  llvm::DenseMap<const clang::Stmt *, const clang::VarDecl *> numbers;

  [[nodiscard]] bool holdsThreadNumber(const clang::VarDecl *variable) const;
  /// Whether it does, and the statements use it for nothing else.
  [[nodiscard]] bool onlyPicks(const clang::VarDecl *variable,
                               llvm::ArrayRef<const clang::Stmt *> statements) const;
};

WorkSpaces findWorkSpaces(const Program &program,
                          llvm::function_ref<bool(const std::string &)> isKnownOutside);

/// `omp_get_thread_num()`
bool isThreadNumber(const clang::Stmt *node);

} // namespace looplift::frontend::lower
