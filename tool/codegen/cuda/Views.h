// How a kernel gets its arrays, and spells their cells.
//   const auto u = ll::view<Index>(u_cells, u_s0, u_s1, 1);      u(i - 1, j, k)
// The kernel has a type called Index. An array with one subscript needs no view: `x[i]`.
#pragma once

#include "codegen/cuda/Kernel.h"

namespace looplift::codegen {

/// Whether cells may be reached in another way than through the parameter. Each value allows all
/// that the one before it does.
enum class Aliasing : std::uint8_t { None, AsPlanned, OfWritten, Possible };

/// Adds the parameters and views for the cells of the code, and has the frame spell loads by them.
/// The values that strides are made of get their names.
void addArrays(KernelFrame &frame, const ir::Body &code, Aliasing aliasing = Aliasing::AsPlanned);

/// What a kernel's pointer to the array points to.
Code unitOf(const ir::Layout &layout);

} // namespace looplift::codegen
