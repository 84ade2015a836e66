// Shows iterations independent where a subscript is quadratic, as in a packed triangle.
//   for (i...) for (j = 0; j <= i; j++) t[i * (i + 1) / 2 + j] = ...
// Each iteration's cells lie beyond those of the one before: Blume and Eigenmann's range test.
#pragma once

#include "analysis/Accesses.h"

namespace looplift::analysis {

/// The counters that have a square in it, also within a half: `i * (i + 1) / 2`.
ir::ExprSet squaredCounters(const Variance &variance, const ir::Polynomial &value);

/// A launch condition under which the two never meet for different values of the loop's counter.
/// Null if there is none, or if no subscript is quadratic. Both must lie within the loop.
ir::Expr conditionOfRanges(const Variance &variance, const Access &a, const Access &b,
                           const ir::Stmt &loop);

} // namespace looplift::analysis
