// What the program keeps in its std::functions, and how a launch tells which of them one holds.
//   std::function<double(double)> rate = [k](double y) { return -k * y; };
// The library makes a function for each type of callable. Its address is the key, which the end of
// the unit exports. A lambda's type has no name there, so text round the lambda notes its key.
#pragma once

#include "frontend/parse/Program.h"
#include "ir/Region.h"

#include <clang/AST/DeclCXX.h>

namespace looplift::frontend::lower {

struct Callable {
  /// libstdc++'s `_M_invoke`, or the virtual `operator()` of libc++'s holder.
  const clang::CXXMethodDecl *invoker;
  /// Of the place in which the key is noted before `main` begins.
  ir::Export key;
  /// A lambda's text, and what stands round it.
  std::optional<ir::Span> span;
  std::string before;
  std::string after;
};

/// Leaves out those that cannot be named, and those that are not stateless.
std::vector<Callable> findCallables(const Program &program);

/// Whether a call changes nothing in it, and a copy of it shows no difference.
bool isStateless(clang::QualType callable);

} // namespace looplift::frontend::lower
