// Turns the terms of an ordered sum, which neighbouring threads compute, into a leaf for each
// thread.
#ifndef LOOPLIFT_SHELF_H
#define LOOPLIFT_SHELF_H

#include "looplift/device/collectives.h"
#include "looplift/device/runs.h"

namespace looplift::sums {

/// A tile's terms in shared memory. A gap after each leaf spreads the leaves over the banks.
template <class Term, int Leaf> class Shelf {
public:
  static constexpr int length = Leaf * teamThreads;
  static constexpr unsigned bytes = (Leaf + 1) * teamThreads * sizeof(Term);

  __device__ explicit Shelf(unsigned offset)
      : cells(cellsAs<Term>(sharedMemory<char>() + offset)) {}

  /// The term of rank `cell * teamThreads + threadIdx.x`.
  [[nodiscard]] __device__ __forceinline__ Term &across(int cell) const {
    static_assert(teamThreads % Leaf == 0);
    return cells[(cell * (teamThreads + (teamThreads / Leaf))) + threadIdx.x +
                 (threadIdx.x / Leaf)];
  }
  [[nodiscard]] __device__ __forceinline__ Term inLeaf(int leaf, int at) const {
    return cells[(leaf * (Leaf + 1)) + at];
  }
  /// Describes this thread's leaf.
  template <class Sum>
  [[nodiscard]] __device__ __forceinline__ Tally<Sum> tally(unsigned binade) const {
    return Tally<Sum>::template of<Leaf>([&](int at) { return inLeaf(threadIdx.x, at); }, binade);
  }

private:
  Cells<Term> cells;
};

} // namespace looplift::sums

#endif
