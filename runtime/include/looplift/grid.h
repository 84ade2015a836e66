// The shape of a kernel launch: {{blocks along x, y, z}, {threads of a block along x, y, z}}.
#ifndef LOOPLIFT_GRID_H
#define LOOPLIFT_GRID_H

namespace looplift {

struct Extent {
  unsigned x = 1, y = 1, z = 1;
};

struct Grid {
  Extent blocks;
  Extent threads;
  /// The kernel calls __syncthreads().
  bool barriers = false;
};

} // namespace looplift

#endif
