// Writes a site's launch function: it reads the inputs, makes every check, and starts the kernels.
#pragma once

#include "emit/Kernel.h"
#include "plan/Sites.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace looplift::emit {

/// Takes a kernel's text and the end of its name, and gives the name under which it is defined.
using DefineKernel = llvm::function_ref<std::string(const plan::Phase &, const std::string &text,
                                                    const std::string &suffix)>;

std::string writeLauncher(const plan::Site &site, const plan::Options &options,
                          DefineKernel define);

} // namespace looplift::emit
