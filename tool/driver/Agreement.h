// Finds sources that Clang reads differently from the user's compiler. A kernel made from Clang's
// reading would not do what the host code does.
//   #if __GNUC__ >= 7                    // Clang says 4
//   a[i] = b[i] * 2;
//   #else
//   a[i] = b[i] * 3;
//   #endif
// Both preprocess the source. The stretches between the conditionals of the user's files must
// yield text under both or under neither, and none may use a predefined number on which the two
// differ. Pragmas do not count. A conditional inside a macro's arguments is not seen.
#pragma once

#include "driver/Snapshot.h"

#include <string>
#include <vector>

namespace looplift::driver {

/// One a snapshot: why it must not be translated, or empty.
std::vector<std::string> findDisagreements(const std::vector<Snapshot> &snapshots);

} // namespace looplift::driver
