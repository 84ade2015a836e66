// Builds a site's launch function. It reads the inputs, makes every check, starts the kernels and
// stores the outputs.
#pragma once

#include "codegen/cuda/Definitions.h"
#include "ir/Options.h"
#include "sites/Site.h"

namespace looplift::codegen {

struct LaunchFunction {
  /// With the comment before it.
  Codes code;
  /// For each of the site's launches, the names of its kernels.
  std::vector<std::vector<std::string>> kernels;
};

/// Adds the kernels to the definitions.
LaunchFunction buildLaunchFunction(const sites::Site &site, ir::Arithmetic arithmetic,
                                   Definitions &definitions);

} // namespace looplift::codegen
