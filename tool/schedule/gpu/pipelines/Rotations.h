// Guesses how a time loop hands a step's arrays on to the next step.
//   v = u + lap(u)                  then u and v swap
//   next = 2 * u - prev + lap(u)    the same, or the three rotate
//   e += curl(h);  h -= curl(e)     each stays what it is
// The runtime sees whether they do, so a wrong guess costs only the time to compile it.
#pragma once

#include "ir/site/Step.h"

namespace looplift::gpu {

/// As Pipeline::sources.
using Rotation = std::vector<std::size_t>;

Rotation noRotation(const ir::Step &step);
/// None if one step would not use what the one before has written.
std::vector<Rotation> guessRotations(const ir::Step &step);

} // namespace looplift::gpu
