// Numbers the iterations of a box in the order in which the source's loops reach them.
#ifndef LOOPLIFT_RANKS_H
#define LOOPLIFT_RANKS_H

#include "looplift/templates/boxes.h"

namespace looplift {

/// A box of fewer than 2^31 iterations, whose innermost loop is x.
struct RankSpace {
  int first[mostAxes];
  Divisor counts[mostAxes - 1];
  unsigned cells;
};

LOOPLIFT_LOCAL RankSpace rankSpaceOf(const TiledBox &box);
LOOPLIFT_LOCAL Divisor divisorOf(std::int64_t value);

/// One iteration of a RankSpace.
struct Rank {
  const int *first;
  int iteration[mostAxes];

  [[nodiscard]] __device__ int x(int step = 1) const { return first[0] + (step * iteration[0]); }
  [[nodiscard]] __device__ int y(int step = 1) const { return first[1] + (step * iteration[1]); }
  [[nodiscard]] __device__ int z(int step = 1) const { return first[2] + (step * iteration[2]); }
};

} // namespace looplift

#endif
