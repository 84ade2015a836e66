// The one header of all kernel files, precompiled for the emulator and kept in the cache. Parsing
// it takes longer than compiling the kernels of a small program.
#pragma once

#include "driver/system/Process.h"

#include <string>

namespace looplift::driver {

/// Returns the flags with which `compiler`, a Clang, reads it. `digest` stands for all of
/// `include`.
Words precompileKernelHeader(const Words &compiler, const Path &include, const std::string &digest,
                             TemporaryFolder &scratch);

} // namespace looplift::driver
