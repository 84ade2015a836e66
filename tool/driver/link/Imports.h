// Which of the program's functions and variables the other code of a link can reach by name.
//   gcc main.o -llapack       LAPACK calls the program's own xerbla_, if it has one
//   gcc main.o -rdynamic      whatever is loaded later may look up any name
#pragma once

#include "driver/compiler/Invocation.h"
#include "ir/Verdict.h"

#include <set>
#include <string>
#include <vector>

namespace looplift::driver {

/// Whether the link makes a shared library, or offers symbols to libraries that it does not name.
bool exportsSymbols(const Invocation &invocation);

/// The symbols that the link's libraries, those that they load and the `unseen` inputs leave to
/// the linker to bind. An input without a readable symbol table adds none.
std::set<std::string> importedSymbols(const Invocation &invocation,
                                      const std::vector<ir::UnseenInput> &unseen);

/// Whether a library lies in one of the system's folders.
bool isSystemLibrary(const Path &path);

} // namespace looplift::driver
