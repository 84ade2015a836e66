// Where looplift's own files are. All but Clang's are found from the executable, so a build folder
// and an installed tree have one layout, and both can be moved.
#pragma once

#include "driver/system/Files.h"

#include <string_view>

namespace looplift::driver::installation {

std::string_view version();
const Path &executable();
/// The runtime's sources, with its CMakeLists.txt and its `include` folder.
Path runtimeSources();
/// `backEnd` is "emulator", "audit", "idle" or, if looplift was built with nvcc, "cuda".
Path runtimeLibrary(std::string_view backEnd);
/// That of the toolkit which built the "cuda" library, as in "13.0.88".
std::string cudaVersion();
/// Headers that add for Clang what the C library gives only to gcc.
Path shims();
/// The Clang whose libraries looplift uses, and its own headers (stddef.h...).
Path clang();
Path clangHeaders();

} // namespace looplift::driver::installation
