// Walks a function's body: numbers its statements, finds which of them can be wrapped and which
// locals can be announced, and hands the expressions on.
//   goto done;  double w[9];  done: ;     nothing may be declared after w: the jump would bypass it
#pragma once

#include "frontend/host/Origins.h"

namespace looplift::frontend {

/// Fills in registry.functions[index], which may register more functions.
void scanBody(Registry &registry, Origins &origins, std::size_t index);

} // namespace looplift::frontend
