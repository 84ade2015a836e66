// Writes a site's launch function: it reads the inputs, makes every check, and starts the kernels.
#pragma once

#include "emit/Kernel.h"
#include "plan/Sites.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace looplift::emit {

/// `nameKernel` takes each of its kernels, and gives the name under which that is defined.
std::string
writeLauncher(const plan::Site &site, const plan::Options &options,
              llvm::function_ref<std::string(const Kernel &, const plan::Phase &)> nameKernel);

} // namespace looplift::emit
