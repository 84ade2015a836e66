// Runs the statements of a loop as several nests, in whichever order their dependences allow.
//   for (i...) { level[i] += flow[i - 1]; flow[i] *= 0.9; }      all of `flow`, then all of `level`
// Each store takes along the tests and scalars that it needs. Stores on a cycle of dependences stay
// together, unless a copy of what they read ahead breaks the cycle: see ReadAhead.h.
#pragma once

#include "transform/HeldBack.h"

namespace looplift::transform {

Replacement reordered(const HeldBack &held);

} // namespace looplift::transform
