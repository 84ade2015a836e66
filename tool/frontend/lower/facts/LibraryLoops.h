// Finds the calls whose loops stand in the headers of an array library.
//   u += dt * (curve - u * u);      x = r.dot(r);      stepper.do_step(system, state, t, dt);
// No library is known by name. The standard one is left to Callees.h.
#pragma once

#include "frontend/parse/Program.h"

#include <clang/AST/Expr.h>
#include <llvm/ADT/DenseMap.h>

namespace looplift::frontend::lower {

/// Whether it comes from an installed header, other than those of C and C++ themselves.
bool isOfOtherLibrary(const Program &program, const clang::FunctionDecl *function);

class LibraryLoops {
public:
  explicit LibraryLoops(const Program &program) : program(program) {}

  /// A call that works on arrays, or an assignment of a value that holds a reduction.
  bool isArrayStatement(const clang::Expr *statement);
  /// It gives a floating-point number, and takes no subscripts.
  bool isReduction(const clang::CallExpr *call);

private:
  bool callsLoop(const clang::CallExpr *call);
  bool reachesLoop(const clang::FunctionDecl *function);

  const Program &program;
  llvm::DenseMap<const clang::FunctionDecl *, bool> known;
  unsigned depth = 0;
};

} // namespace looplift::frontend::lower
