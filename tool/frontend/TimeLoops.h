// Finds the counted host loops that repeat launches, so that the runtime can tell a long run early.
//   for (n = 0; n < steps; n++) { step(u); probe(u); }       (steps) - (n) trips are left
// A loop that can be left early foretells nothing, and is passed over. This header shows nothing of
// Clang.
#pragma once

#include "frontend/Parse.h"
#include "ir/Source.h"

#include <string>
#include <vector>

namespace looplift::frontend {

struct TimeLoop {
  ir::Span body;
  /// An expression that is valid at the start of the body, and has no effects.
  std::string tripsLeft;
};

/// `sites` holds the spans of the sites that launch. Loops within those are left out.
std::vector<TimeLoop> findTimeLoops(const Program &program, const std::vector<ir::Span> &sites);

} // namespace looplift::frontend
