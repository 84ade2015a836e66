// Frees an outer loop from a coordinate that it advances by adding.
//   for (j...) { for (i...) u[j][i] = f(y); y += dy; }
// `y0 + j * dy` would round differently, so each iteration repeats the additions before it. That
// work grows with the square of the iterations, so a launch needs them to be few.
#pragma once

#include "plan/Division.h"

#include <optional>

namespace looplift::plan {

/// Nothing, unless the part is one loop round others that has such a coordinate.
std::optional<Part> replayCoordinates(const Part &part);

} // namespace looplift::plan
