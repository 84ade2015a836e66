// What code costs a fast core at the least. The unit is one vectorised operation, 0.06 ns.
//   y[i] = exp(x[i]);                      the call is worth 40 additions
//   while (...) x = r * x * (1 - x);       each trip waits for the last one's result
// These are lower bounds, so that a short run is never taken for a long one.
#pragma once

#include "analysis/Variance.h"
#include "analysis/Work.h"
#include "ir/Options.h"

namespace looplift::analysis {

/// As countOperations(), with each operation at its cost.
std::vector<Cost> hostCostsOf(const ir::Body &body, const Variance &variance,
                              ir::Arithmetic arithmetic);

/// Whether it is an innermost Loop that loads from the middle of a range.
bool bisects(const ir::Stmt &loop);

} // namespace looplift::analysis
