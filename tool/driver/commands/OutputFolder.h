// Writes the files of `translate` into a folder that may hold an earlier translation, the user's
// changes to it, and other files. Nothing is replaced or removed unless looplift wrote it and it is
// unchanged since. A run that fails leaves the folder as it was, and a killed one leaves no folder
// that builds.
#pragma once

#include "driver/system/Files.h"

#include <map>
#include <string>

namespace looplift::driver {

/// Contents by relative path.
using Tree = std::map<std::string, std::string>;

constexpr std::string_view projectFile = "CMakeLists.txt";

/// `tree` holds a `projectFile`.
void writeOutputFolder(const Path &folder, const Tree &tree);

} // namespace looplift::driver
