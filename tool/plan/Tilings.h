// Chooses how many cells of a stencil a thread does, and which coefficients go through a palette.
//   e[i][j] = ca[i][j] * e[i][j] + cb[i][j] * (h[i][j] - h[i - 1][j]);      ca and cb
#pragma once

#include "plan/Options.h"
#include "plan/Stencil.h"

namespace looplift::plan {

/// Cells of a thread along x and z.
struct TileShape {
  int width = 1;
  int depth = 1;
  /// It takes so many registers that fewer blocks fit on a processor.
  bool heavy = false;
};

/// One tiled kernel.
struct Tiling {
  /// For each group.
  std::vector<TileShape> shapes;
  /// The group that reads coefficients through a palette, and their fields.
  std::size_t indexedGroup = 0;
  std::vector<std::size_t> indexed;

  [[nodiscard]] bool isHeavy() const;
};

/// The one with a palette first. None if the phase would gain nothing.
std::vector<Tiling> chooseTilings(const SitePlan &plan, const Phase &phase, const Stencil &stencil,
                                  const Options &options);

} // namespace looplift::plan
