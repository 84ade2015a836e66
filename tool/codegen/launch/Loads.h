// How launch code spells a load: through the runtime, which first makes the value current.
#pragma once

#include "codegen/syntax/Spelling.h"

namespace looplift::codegen {

enum class Loader : std::uint8_t {
  /// The program is sure to load it.
  Read,
  /// The program may never load it, so it must not fault.
  Peek,
  /// In an inspector.
  Look,
};

/// From now on.
void loadBy(Loader loader, Spelling &spell);

/// From now on loads and stores go to the copies of the runtime's Sample that has this name.
void loadFromSample(const Code &sample, Spelling &spell);

/// `{ll::keyOf(n), ll::keyOf(dt)}`
Code keyOf(const std::set<ir::Expr> &values, Spelling &spell);

} // namespace looplift::codegen
