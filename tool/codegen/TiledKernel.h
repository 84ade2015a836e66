// Writes the kernel in which each thread does a tile of a stencil's cells: see
// looplift/templates/tiles.h and looplift/templates/dictionary.h.
#pragma once

#include "codegen/Tuned.h"

namespace looplift::codegen {

Tuned writeTiled(const Setting &setting, const plan::Tiling &tiling,
                 const std::optional<Rider> &rider);

} // namespace looplift::codegen
