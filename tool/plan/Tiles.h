// Loops that walk one tile or window, whose place an outer loop sets.
//   for (b = 0; b < n; b += 8) for (i = b; i < min(b + 8, n); i++)      at most 8 iterations
// The ranges of the two bounds, taken apart, would allow n.
#pragma once

#include "analysis/Accesses.h"

namespace looplift::plan {

/// An I64 that the nest does not change and the loop's iterations never exceed, or null.
ir::Expr tileTrips(const analysis::Accesses &accesses, const ir::Stmt &loop);

} // namespace looplift::plan
