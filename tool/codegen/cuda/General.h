// The kernel that can run any launch, on looplift/templates/boxes.h, and the struct of its results.
// Boxes whose code comes out the same share a body.
#pragma once

#include "codegen/cuda/Kernel.h"

namespace looplift::codegen {

struct GeneralKernel : Kernel {
  /// For each box.
  std::vector<int> bodies;
};

/// `scatters` are the launch code's places for the additions of each of the launch's scatters.
GeneralKernel defineGeneralKernel(const Setting &setting, const Codes &scatters);

ResultsType defineResultsType(const ir::Results &results, Definitions &definitions,
                              const std::string &name);

/// A struct whose call runs a launch of one thread. The arguments are its members after the first,
/// which says whether to run it.
Kernel defineEpilogue(const Setting &setting);

/// The counters of the thread's present iteration, the outermost first, from its `place`.
Codes declareCounters(const ir::Box &box, Spelling &spell);

/// The types of a scatter's cells and of its addends.
Codes typesOf(const ir::Scatter &scatter);

} // namespace looplift::codegen
