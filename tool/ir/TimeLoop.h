// The comparisons that end a host loop round launches.
//   for (n = 0; n < most; n++) { error = step(u); if (error < 1e-6) break; }      two tests
#pragma once

#include "ir/Source.h"

#include <vector>

namespace looplift::ir {

/// Two numbers in the text. The loop goes on at least while the first is below the second.
struct LoopTest {
  Span lower;
  Span upper;
  /// The first is a variable to which each trip adds one.
  bool counts = false;

  auto operator<=>(const LoopTest &) const = default;
};

/// One test for each way out.
using TimeLoop = std::vector<LoopTest>;

} // namespace looplift::ir
