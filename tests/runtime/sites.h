// Sites as the translator would write them, for the tests. Each runs on the host if it declines.
#ifndef LOOPLIFT_TESTS_RUNTIME_SITES_H
#define LOOPLIFT_TESTS_RUNTIME_SITES_H

#include "looplift/launch/launch.h"

namespace sites {

using looplift::Range;
using Cell = std::uint32_t;

/// `root[i][j][k]`, `root[j][k]` or `root[k]`, as it has two tables, one or none.
struct Path {
  void *root = nullptr;
  int tables = 0;

  [[nodiscard]] Cell *row(std::int64_t i, std::int64_t j) const;
};

/// for (i, j, k in the box) out[i][j][k] = 3 * out[i][j][k] + seed + k + in[i][j + dj][k + dk];
struct Sweep {
  Path out;
  Range i = 0, j = 0, k = 0;
  /// With a null root, it is not read.
  Path in = {};
  int dj = 0, dk = 0;
  Cell seed = 1;
  /// The old value is not read.
  bool overwrites = false;
  /// Both boxes are given as Possible, and this many cells too wide on each side.
  int fringe = 0;
  bool canInspect = false;
  bool mayCoincide = false;
  /// Makes the kernel disagree with the host in the last cell.
  bool faulty = false;
  looplift::Work work{1, 1, 1, 1, false};

  /// Runs the loops on the memory that `cellAt` maps addresses to.
  template <class CellAt> void runOn(CellAt cellAt) const {
    for (auto x = i.first; x <= i.last; ++x)
      for (auto y = j.first; y <= j.last; ++y)
        for (auto z = k.first; z <= k.last; ++z) {
          const Cell added = in.root != nullptr ? cellAt(in.row(x, y + dj) + z + dk) : 0;
          Cell &cell = cellAt(out.row(x, y) + z);
          cell = (overwrites ? 0 : 3 * cell) + seed + static_cast<Cell>(z) + added;
        }
  }
};

/// True if it ran on the device.
bool sweep(looplift::Site &site, const Sweep &loops);

struct Total {
  double sum = 0;
  std::int64_t count = 0;
};
/// Sums `values[0..count)`, a cell a thread.
Total sum(looplift::Site &site, const double *values, std::int64_t count,
          const looplift::Extent &block);

/// for (p...) if (rows[p] >= 0) cells[rows[p]] += values[p];
bool scatter(looplift::Site &site, float *cells, int cellCount, const int *rows,
             const double *values, int count);

/// Reverses each run of 64 cells through shared memory.
bool reverseRuns(looplift::Site &site, Cell *cells, int runs);

/// if (index != 0) cells[index] = 1; where the footprint is the first `count` cells.
bool storeAt(looplift::Site &site, Cell *cells, int count, std::int64_t index);

} // namespace sites

#endif
