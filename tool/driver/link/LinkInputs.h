// What a link is made of: the C and C++ that can be translated, and the code that cannot be seen.
//   g++ main.cpp grid.o fortran.o -L. -lsolver -lm
// Of an archive only the members count that the linker takes. System libraries do not count.
#pragma once

#include "driver/compiler/Invocation.h"
#include "driver/compiler/Snapshot.h"
#include "ir/Verdict.h"

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace looplift::driver {

/// A source in the command, a recorded object, or a recorded member of an archive.
struct Part {
  Snapshot snapshot;
  /// Its argument. For a member, the first that names its archive.
  std::size_t argument = 0;
  std::optional<std::size_t> member;
};

struct LinkInputs {
  std::vector<Part> parts;
  /// The user's static libraries, by argument.
  std::map<std::size_t, Path> archives;
  std::vector<ir::UnseenInput> unseen;
  /// Those of `unseen` that the user would expect to be translated.
  std::vector<ir::UnseenInput> surprises;
  /// These two are as in Request.
  bool open = false;
  std::set<std::string> importedSymbols;
};

LinkInputs gatherInputs(const Invocation &invocation);

/// What a plain link needs beyond its own command: the runtime that does nothing, if an input
/// calls the runtime by itself, as Fortran does to open a scope.
Words idleRuntimeFor(const Invocation &invocation);

} // namespace looplift::driver
