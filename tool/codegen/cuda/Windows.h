// How a kernel tests the cells of arrays whose footprints are guesses.
//   if (!field_window.holds(8 * cell, 16)) goto checked;
#pragma once

#include "codegen/cuda/Kernel.h"

namespace looplift::codegen {

/// Adds a parameter for each window that the code tests, and gives the code of those tests. One
/// that fails goes to `end`.
RuntimeStatement addWindows(KernelFrame &frame, const ir::Body &code, const char *end);

} // namespace looplift::codegen
