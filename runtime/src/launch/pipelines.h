// Runs a pipeline in place of the kernels of some steps: see looplift/templates/pipelines.h.
#ifndef LOOPLIFT_LAUNCH_PIPELINES_H
#define LOOPLIFT_LAUNCH_PIPELINES_H

#include "launch/held_step.h"
#include "memory/heap.h"

namespace looplift {

/// How many steps one run of the plan stands for. An array that goes to a spare must come back, so
/// such a kernel runs twice.
inline std::size_t stepsOf(const PipelinePlan &plan) {
  return (plan.spared != 0 ? 2UL : 1UL) * plan.steps;
}

/// Device memory for spares.
struct Spares {
  DeviceBlock block;
  bool mayGrow = false;

  [[nodiscard]] std::size_t size() const { return block ? block.get_deleter().size : 0; }
};

enum class PipelineOutcome : std::uint8_t { Ran, Unsuited, NoMemory };

/// The steps must follow each other as the plan has it. Nothing is queued unless it has run.
PipelineOutcome runPipeline(const PipelinePlan &plan, std::span<const HeldStep> steps,
                            Spares &spares);

} // namespace looplift

#endif
