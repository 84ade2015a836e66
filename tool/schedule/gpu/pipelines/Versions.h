// Follows the arrays of a pipeline from stage to stage: which versions are needed and how far round
// a tile, how far each trails, and which go to memory.
#pragma once

#include "schedule/gpu/pipelines/Rotations.h"

namespace looplift::gpu {

/// Whether the step after the last is known to come.
enum class NextStep : std::uint8_t { Unknown, Known };

/// It has no shape yet. Nothing if its spares would not come back to their arrays.
std::optional<ir::Pipeline> pipelineOf(const ir::Step &step, int steps, const Rotation &rotation,
                                       NextStep next);

} // namespace looplift::gpu
