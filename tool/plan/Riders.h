// Saves the launch of a few statements that follow a stencil (--disable=riders).
//   for (i...) for (j...) ez[i][j] += ...;    ez[x][y] += pulse;    trace[n] = ez[p][q];
// The thread that ends last in the stencil's tiled kernel runs them. No other kind of kernel can,
// as its `__restrict__` parameters let the compiler move a store past that point.
#pragma once

#include "plan/Fusion.h"

namespace looplift::plan {

/// Whether `next` can ride on the phase before it.
bool canCarry(const Phase &phase, const Phase &next);

} // namespace looplift::plan
