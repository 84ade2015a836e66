// The kernels of a step's pipelines, on looplift/templates/pipelines.h.
#pragma once

#include "codegen/cuda/Kernel.h"
#include "ir/site/Step.h"

namespace looplift::codegen {

/// All have the same parameters.
struct PipelineKernels {
  Codes names;
  /// Those that follow the table. So many of the first are PerStep.
  Codes arguments;
  std::int64_t values = 0;
};

/// The setting is that of the step's last launch.
PipelineKernels definePipelines(const Setting &setting, const ir::Step &step);

Code spellReach(const ir::Reach &reach);

} // namespace looplift::codegen
