// Writes a site's launch function: it reads the inputs, makes every check, starts the kernels and
// stores the outputs.
#pragma once

#include "codegen/Phases.h"

namespace looplift::codegen {

std::string writeLauncher(const plan::Site &site, const plan::Options &options,
                          DefineKernel define);

} // namespace looplift::codegen
