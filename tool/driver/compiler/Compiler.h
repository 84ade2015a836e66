// What the user's compiler does unasked, and the arguments with which Clang reads the same text.
//   #include <mpi.h>          // found only because `mpicc` adds a folder
//   scale(a, n) { ... }       // implicit int: gcc 12 accepts it, Clang only when told to
#pragma once

#include "driver/compiler/Unit.h"
#include "frontend/parse/Parse.h"

#include <map>
#include <string>
#include <vector>

namespace looplift::driver {

struct Compiler {
  /// Searched for `#include <...>` after the user's -I folders.
  std::vector<Path> folders;
  /// Those of them that come with the compiler itself and hold its intrinsics.
  std::vector<Path> builtinFolders;
  /// Those of them that a variable such as CPATH added.
  std::vector<Path> addedFolders;
  std::map<std::string, std::string> macros;

  /// 0 if it is not defined, as in `#if`.
  [[nodiscard]] long number(const std::string &macro) const;
  [[nodiscard]] bool isClang() const { return macros.contains("__clang__"); }
  [[nodiscard]] bool hasFusedMultiplyAdd() const;
  /// Under -flto it writes bare bitcode unless it is asked for -ffat-lto-objects.
  [[nodiscard]] bool needsFatObjects() const;
  /// Whether a header lies in one of `folders` that no variable added.
  [[nodiscard]] bool owns(const Path &header) const;
};

/// Asks the unit's compiler, once for all units and builds with the same target flags.
const Compiler &compilerOf(const Unit &unit);

/// Tells one installation of the program in `words` from another.
Fields identityOf(const Words &words);

/// In disguise, Clang gives the name and version of the unit's compiler. It then takes that
/// compiler's side of `#if __GNUC__ >= 7`, but may meet extensions that it cannot parse.
frontend::Source sourceForClang(const Unit &unit, bool disguised);

} // namespace looplift::driver
