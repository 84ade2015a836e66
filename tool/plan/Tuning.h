// Decides what is worth trying on a stencil. Whether it is done depends on the sizes at launch.
//
//   --disable=    what                                  only if
//   cell-tiles    several cells a thread                no result is reduced
//   byte-index    coefficients through a palette        the site only reads them, at the own cell
//   passes        three time steps in one kernel        one field is made from another's neighbours
//   swaps         a copy as a swap of device memory     the copy is the whole kernel
#pragma once

#include "plan/Options.h"
#include "plan/Stencil.h"

namespace looplift::plan {

/// Cells of a thread along x and z.
struct TileShape {
  int width = 1;
  int depth = 1;
};

struct Palette {
  std::size_t group;
  std::vector<std::size_t> fields;
};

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
  /// For each group. Empty if the phase is not tiled.
  std::vector<TileShape> tiles;
  /// Its threads are worth many registers.
  bool heavy = false;
  std::optional<Palette> palette;
  std::optional<Pass> pass;
  std::optional<Step> copy;
  /// Fields of whose old values the phase uses none within its box.
  std::vector<std::size_t> overwritten;
};

std::optional<Tuning> tune(const SitePlan &plan, const Phase &phase, const Options &options);
/// "; tiles of 2 x 4 cells; byte index for ca cb"
std::string print(const Tuning &tuning);

} // namespace looplift::plan
