// Lets a nest use an earlier nest's sum without the host waiting for it (--disable=kept-sums).
//   for (i...) pq += p[i] * q[i];    alpha = rr / pq;    for (i...) x[i] += alpha * p[i];
// The second kernel reads the sum where the first left it, and works out `alpha` itself. That needs
// a value that steers nothing, since the launch code bounds subscripts before any kernel runs.
#pragma once

#include "plan/Division.h"

namespace looplift::plan {

/// Puts the body's `late` variables in terms of sums on the device. False if it cannot.
bool useKeptSums(ir::Body &body, const ir::ExprSet &late, Division &division);

} // namespace looplift::plan
