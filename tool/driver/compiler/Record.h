// The record that `build -c` leaves in an object, from which the link step can compile its source
// again. It is a section that survives `ar` and `strip`, and that linkers leave out of programs.
#pragma once

#include "driver/compiler/Snapshot.h"

#include <string>
#include <variant>

namespace looplift::driver {

/// The object is replaced in one step. Throws Failure and leaves it as it was if that fails.
void attachRecord(const Path &object, const Snapshot &snapshot);

/// Why an object must be linked as it is.
struct Unusable {
  std::string why;
  /// It was not compiled by `looplift build` as C or C++, so there is nothing to warn of.
  bool expected = false;
};

/// A snapshot is returned only if it is current, and the object is still the one it compiled to.
std::variant<Snapshot, Unusable> readRecord(std::string_view object);

} // namespace looplift::driver
