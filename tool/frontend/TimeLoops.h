// Finds the tests of the host loops that repeat launches, so that the runtime can tell a long run
// early, from how the two sides of each comparison close in on each other.
//   for (n = 0; n < most; n++) { error = step(u); if (error < 1e-6) break; }      two tests
// A loop with any other way out foretells nothing, and is passed over. This header shows nothing of
// Clang.
#pragma once

#include "frontend/Parse.h"
#include "ir/Source.h"

#include <vector>

namespace looplift::frontend {

/// Two numbers in the text. The loop goes on at least while the first is below the second.
struct LoopTest {
  ir::Span lower;
  ir::Span upper;

  auto operator<=>(const LoopTest &) const = default;
};

/// One test for each way out.
using TimeLoop = std::vector<LoopTest>;

/// `sites` holds the spans of the sites that launch. Loops within those are left out.
std::vector<TimeLoop> findTimeLoops(const Program &program, const std::vector<ir::Span> &sites);

} // namespace looplift::frontend
