// An array in device memory that lasts for one run of a site.
//   const Scratch<double, 2> flux(launch, Box{sweep(0, nk), sweep(-1, n)});
//   a kernel finds cell (k, i) at  base[k * flux.stride(0) + i]
// Like a mirror it has a margin at each end, and every row starts at an aligned index.
#ifndef LOOPLIFT_LAUNCH_SCRATCH_H
#define LOOPLIFT_LAUNCH_SCRATCH_H

#include "looplift/launch/launch.h"

namespace looplift {

template <class T, std::size_t Rank> class Scratch {
public:
  /// Before the launch is bound.
  Scratch(Launch &launch, const Box<Rank> &extents, bool isUsed = true) {
    if (!isUsed)
      return;
    std::int64_t size = 1;
    std::int64_t reach = margin;
    Address first = 0;
    for (std::size_t at = Rank; at-- > 0 && hasCells(extents);) {
      Range indices = extents.ranges[at];
      if (at + 1 == Rank)
        indices = {indices.first & -alignment, indices.last | (alignment - 1)};
      strides[at] = size;
      first += static_cast<Address>(indices.first) * size;
      reach = detail::sum(reach, detail::product(detail::magnitude(indices), size));
      size = detail::product(size, indices.size());
    }
    if (reach > INT32_MAX)
      launch.needsWideIndices();
    cells = detail::movedBy(launch.scratch<T>(detail::sum(size, 2 * margin)),
                            (margin - first) * sizeof(T));
  }

  [[nodiscard]] std::int64_t stride(int row) const { return strides[row]; }
  operator Cells<T>() const { return cells; }
  operator Cells<const T>() const { return cells; }

private:
  /// In cells. No thread of a tile loads more as one.
  static constexpr std::int64_t alignment = 4;
  static constexpr std::int64_t margin = 256 / sizeof(T);

  Cells<T> cells{};
  std::int64_t strides[Rank] = {};
};

} // namespace looplift

#endif
