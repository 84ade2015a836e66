// Gathers the kernels and launch functions of each source's sites into a file for nvcc.
#pragma once

#include "ir/Verdict.h"
#include "plan/Sites.h"

#include <map>

namespace looplift::codegen {

struct KernelFiles {
  /// The text for each unit that has sites.
  std::map<unsigned, std::string> texts;
  std::vector<ir::Kernel> kernels;
  /// The kernels that run each nest in the largest site that holds it.
  std::map<ir::Location, std::vector<std::string>> kernelsOfNest;
};

KernelFiles writeKernelFiles(const std::vector<plan::Site> &sites, const plan::Options &options);

} // namespace looplift::codegen
