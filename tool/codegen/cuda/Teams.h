// The kernel in which a team of threads does each iteration, on looplift/templates/teams.h.
#pragma once

#include "codegen/cuda/Kernel.h"

namespace looplift::codegen {

Kernel defineTeamKernel(const Setting &setting, const ir::Teams &teams);

} // namespace looplift::codegen
