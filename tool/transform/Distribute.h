// Cuts an imperfect nest into several, where that gives each more threads.
//   for (i...) { for (j...) c[i][j] *= beta; for (k...) for (j...) c[i][j] += ...; }
// becomes two nests with threads over i and j, where the whole has only i.
#pragma once

#include "transform/Pass.h"

namespace looplift::transform {

/// What becomes of a scalar whose value passes from one side of a cut to the other.
enum class Crossing : std::uint8_t {
  /// The second half computes it again if it can, and otherwise there is no cut.
  Recomputed,
  /// Failing that, it passes through scratch memory, with a cell for each iteration.
  Expanded,
};

/// The nests that it is best cut into, in order, and how long they are guessed to take.
struct Cuts {
  ir::Proved<ir::Nests> nests;
  double time;
};

Cuts cut(const ir::NestPtr &nest, Crossing crossing, const ir::SiteIR &site, Context &context);

/// For a new nest that has a mapping.
/// An inspector cannot follow a value through scratch memory, and a wavefront hides its subscripts.
bool canBeBounded(const ir::NestPtr &nest, const ir::SiteIR &site, Context &context);

} // namespace looplift::transform
