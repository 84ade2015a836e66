// Chooses the threads and cells of a pipeline's blocks, by what a processor has of registers and
// of shared memory.
#pragma once

#include "ir/site/Step.h"

namespace looplift::gpu {

/// Nothing if any tile that fits would be mostly halo.
std::optional<ir::Pipeline> withShape(const ir::Step &step, ir::Pipeline pipeline);

} // namespace looplift::gpu
