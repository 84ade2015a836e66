// The launch code of one launch: its boxes, the choice among its kernels, and its results.
#pragma once

#include "codegen/cuda/Kernel.h"

namespace looplift::codegen {

struct LaunchCode {
  /// The launch code's name for the boxes.
  Code boxes;
  /// Before the arrays are bound.
  Codes preparation;
  /// Once they are, before the site's first kernel.
  Codes checks;
  Codes start;
  /// Waits for the results, after the site's last launch.
  Codes fetches;
  /// The names of its kernels.
  std::vector<std::string> kernels;
};

/// Defines their kernels too, under names that start with the stem.
std::vector<LaunchCode> buildLaunches(const ir::SiteIR &site, Host &host, Definitions &definitions,
                                      const std::string &stem);

} // namespace looplift::codegen
