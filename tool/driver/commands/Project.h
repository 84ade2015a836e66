// A translation as a CMake project that builds without the translator: the generated files, copies
// of the sources that needed no change, the runtime's sources, and a CMakeLists.txt.
#pragma once

#include "driver/commands/OutputFolder.h"
#include "driver/commands/Sources.h"

namespace looplift::driver {

Tree projectOf(const Settings &settings, const Named &named, const Translation &translation);

} // namespace looplift::driver
