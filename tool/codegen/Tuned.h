// Kernels that do one kind of phase faster than the general kernel. The launch code takes the first
// whose condition holds:
//   if (launch.narrow() && phase.narrow() && CONDITION) { LAUNCH } else { the general kernel }
#pragma once

#include "codegen/Kernel.h"

namespace looplift::codegen {

struct Tuned {
  /// The end of its name: "tiled".
  std::string suffix;
  std::string text;
  /// Launch code, with a statement or a brace on each line, in which KernelName may stand too. The
  /// preparation runs before the launch is bound, and the rest after.
  std::string preparation;
  std::string condition;
  std::string launch;
  /// If it hands in the phase's results: the most blocks that it may have.
  std::string blocks;
};

/// The next phase, where it can ride on this one: its struct, its boxes and its arguments.
struct Rider {
  std::string type;
  std::string boxes;
  std::string passed;
};

/// The phase's general kernel, whose struct of results the tuned ones share.
struct General {
  const Kernel &kernel;
  std::string name;
};

/// Those that the phase's plan asks for, the best first.
std::vector<Tuned> writeTuned(const Setting &setting, const General &general,
                              const std::optional<Rider> &rider);

} // namespace looplift::codegen
