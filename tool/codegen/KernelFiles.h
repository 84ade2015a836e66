// Gathers the kernels and launch functions of each source's sites into a file for nvcc.
#pragma once

#include "ir/Options.h"
#include "ir/Verdict.h"
#include "sites/Site.h"

#include <filesystem>

namespace looplift::codegen {

struct KernelFiles {
  /// The text for each unit that has sites.
  std::map<unsigned, std::string> texts;
  std::vector<ir::Kernel> kernels;
  /// The kernels that run each nest in the largest site that holds it.
  std::map<ir::Location, std::vector<std::string>> kernelsOfNest;
};

/// Comments name the user's files from `root`.
KernelFiles writeKernelFiles(const std::vector<sites::Site> &sites, ir::Arithmetic arithmetic,
                             const std::filesystem::path &root);

} // namespace looplift::codegen
