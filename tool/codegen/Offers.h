// Launch code that tells the runtime what a stencil's kernel is about to do, so that it can save
// work between launches: see looplift/templates/time_tiles.h and runtime/src/launch/deferred.h.
#pragma once

#include "codegen/Parameters.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace looplift::codegen {

/// `definePass` takes the text of the kernel that does several steps, and gives its name.
std::string writeOffers(const Setting &setting,
                        llvm::function_ref<std::string(const std::string &)> definePass);

} // namespace looplift::codegen
