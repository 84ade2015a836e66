// The launch code that offers the runtime a step's pipelines: looplift/launch/step.h.
#pragma once

#include "codegen/launch/Launches.h"

namespace looplift::codegen {

/// Puts it round the starts of the step's launches. The setting is that of the last.
void addStep(const ir::Step &step, const Setting &setting, std::vector<LaunchCode> &launches);

} // namespace looplift::codegen
