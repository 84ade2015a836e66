// Proves that a pointer is to memory that the system has just handed out, which no kernel has used.
//   return static_cast<T *>(std::malloc(n * sizeof(T)));          fresh
//   return used + n > size ? malloc(n) : arena + used;            not: one way out is an arena
#pragma once

#include "frontend/parse/Program.h"

#include <clang/AST/Expr.h>

namespace looplift::frontend {

class Allocations {
public:
  explicit Allocations(const Program &program) : program(program) {}

  /// A null pointer is fresh too.
  bool isFresh(const clang::Expr *pointer);
  /// Whether it is an allocator whose memory a constructor or a container fills without guards,
  /// though it may still be mirrored.
  bool recycles(const clang::FunctionDecl *function);

private:
  bool returnsFresh(const clang::FunctionDecl *function);
  bool holdsFresh(const clang::VarDecl *local);

  const Program &program;
  llvm::DenseMap<const clang::Decl *, bool> known;
};

} // namespace looplift::frontend
