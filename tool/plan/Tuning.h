// Decides what is worth trying on a stencil. Whether it is done depends on the sizes at launch.
//
//   --disable=    what                                  only if
//   cell-tiles    several cells a thread                no result is reduced
//   byte-index    coefficients through a palette        the site only reads them, at the own cell
//   passes        three time steps in one kernel        one field is made from another's neighbours
//   swaps         a copy as a swap of device memory     the copy is the whole kernel
#pragma once

#include "plan/Tilings.h"

namespace looplift::plan {

/// A phase of one group that makes one field from another.
struct Step {
  std::size_t from;
  std::size_t to;
};

struct Pass {
  Step step;
  Offset reach;
  /// The reach along z of the taps that leave the thread's column.
  int aslant;
};

struct Tuning {
  Stencil stencil;
  std::vector<Tiling> tilings;
  std::optional<Pass> pass;
  std::optional<Step> copy;
  /// Fields of whose old values the phase uses none within its box.
  std::vector<std::size_t> overwritten;
};

std::optional<Tuning> tune(const SitePlan &plan, const Phase &phase, const Options &options);
/// "; 2 x 4 cells a thread; byte index for ca cb"
std::string print(const Tuning &tuning);

} // namespace looplift::plan
