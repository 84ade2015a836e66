// Finds the tests of the host loops that repeat launches, so that the runtime can tell a long run
// early, from how the two sides of each comparison close in on each other.
//   while (!converged) { ... }      a way out that is no comparison: the loop is passed over
// This header shows nothing of Clang.
#pragma once

#include "frontend/parse/Parse.h"
#include "ir/TimeLoop.h"

namespace looplift::frontend {

/// `sites` holds the spans of the sites that launch. Loops within those are left out.
std::vector<ir::TimeLoop> findTimeLoops(const Program &program, const std::vector<ir::Span> &sites);

} // namespace looplift::frontend
