// How kernels hand in the terms of sums in source order: looplift/templates/ordered_sum.h, and the
// variants on sum_tiles.h and sum_segments.h.
#pragma once

#include "codegen/cuda/Kernel.h"

namespace looplift::codegen {

/// The types of a sum and of its terms.
Codes typesOf(const ir::OrderedSum &sum);

/// Adds a parameter for each of the launch's sums, and gives the code that stores a term.
RuntimeStatement addStoredSums(KernelFrame &frame);

/// The launch code's side of that variant.
Code tilesTypeOf(const ir::SumTiles &tiles, const ir::Launch &launch);

/// It takes the same arguments as the general kernel.
Kernel defineSummingKernel(const Setting &setting, const ir::SumTiles &tiles);

} // namespace looplift::codegen
