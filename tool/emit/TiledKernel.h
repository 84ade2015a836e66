// Writes the kernel in which each thread does a tile of a stencil's cells: see looplift/tiles.h and
// looplift/palette.h.
#pragma once

#include "emit/Tuned.h"

namespace looplift::emit {

Tuned writeTiled(const Setting &setting, const plan::Tiling &tiling,
                 const std::optional<Rider> &rider);

} // namespace looplift::emit
