// Frees a loop from scalars that hand on a value, but do not depend on their own past.
//   for (i...) { out = flux(u[i], u[i + 1]); v[i] = out - in; in = out; }
// In the pass `wrap-around` each iteration computes `in` again, as the one before it did. With
// `older = old; old = u[i];` that takes two earlier iterations.
#pragma once

#include "transform/HeldBack.h"

namespace looplift::transform {

/// The nest with such scalars passing through scratch memory instead, which makes them a matter of
/// the order of its statements. The nest itself if the loop has none, and null if it has others.
ir::NestPtr withScalarsInCells(const HeldBack &held);

} // namespace looplift::transform
