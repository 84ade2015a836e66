// The launch code of a site's phases: their boxes, the choice among their kernels, and the results.
#pragma once

#include "codegen/HostPrinter.h"
#include "plan/Sites.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace looplift::codegen {

/// Takes a kernel's text and the end of its name, and gives the name under which it is defined.
using DefineKernel = llvm::function_ref<std::string(const plan::Phase &, const std::string &text,
                                                    const std::string &suffix)>;

struct PhaseCode {
  /// Before the launch is bound.
  std::string preparation;
  std::string launches;
  /// Waits for the results, after the last launch.
  std::string fetches;
  /// Each nest, with a box in which it runs.
  std::vector<std::pair<plan::NestName, std::string>> boxesOfNests;
};

/// `names` are the site's names for its arrays and values, and `host` prints the launch code.
PhaseCode writePhases(const plan::Site &site, const plan::Options &options,
                      const CodePrinter &names, HostPrinter &host, DefineKernel define);

} // namespace looplift::codegen
