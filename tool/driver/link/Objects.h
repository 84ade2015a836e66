// Compiles a translation's host sources and kernel files, side by side. Each object is cached by
// its own text and the headers it names, so an edit compiles only what it affects.
#pragma once

#include "driver/compiler/BackEnd.h"
#include "driver/link/Lifted.h"

#include <map>
#include <vector>

namespace looplift::driver {

struct Objects {
  /// By part, for those that were translated.
  std::map<std::size_t, Path> hosts;
  std::vector<Path> kernels;
};

Objects compileTranslation(const Settings &settings, const BackEnd &backEnd,
                           const std::vector<Part> &parts, const Lifted &lifted,
                           TemporaryFolder &scratch);

} // namespace looplift::driver
