// Makes sure that Clang reads a source as the user's compiler does. Otherwise a kernel, which is
// made from Clang's reading, would not do what the host code does.
//   #if __GNUC__ >= 7                    // Clang says 4
//   a[i] = b[i] * 2;
//   #else
//   a[i] = b[i] * 3;
//   #endif
// Both preprocess the source. The stretches between the conditionals of the user's files must
// yield text under both or under neither, and none may use a number or a name that the two
// predefine, or that system headers define for them, differently. Pragmas that leave the code as
// it is do not count, nor does a conditional in a macro's arguments.
#pragma once

#include "driver/compiler/Snapshot.h"

#include <string>
#include <vector>

namespace looplift::driver {

/// How Clang is to read a source.
struct Reading {
  /// Why it must not be translated at all, or empty.
  std::string obstacle;
  /// The two agree only if Clang gives the other's name: see sourceForClang.
  bool disguised = false;
};

/// One a source, found side by side.
std::vector<Reading> chooseReadings(const std::vector<Snapshot> &sources);

} // namespace looplift::driver
