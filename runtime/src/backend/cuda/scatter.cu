// Ordered scatters: a stable sort of the slots by cell, then one thread adds up each cell's run.
// A program that has no scatter does not link this file.
#include "backend/cuda/stream.h"

#include <cub/device/device_radix_sort.cuh>

namespace looplift::backend {
namespace {

/// Cells are aligned to four bytes, and device addresses have 49 bits.
constexpr int firstBit = 2;
constexpr int endBit = 50;
constexpr unsigned blockSize = 256;

template <class Cell, class Value>
__global__ void addRuns(const unsigned long *cells, const double *values, std::int64_t slots) {
  std::int64_t slot = std::int64_t{blockIdx.x} * blockSize + threadIdx.x;
  if (slot >= slots)
    return;
  const unsigned long address = cells[slot];
  if (address == 0 || (slot > 0 && cells[slot - 1] == address))
    return;
  Cell sum = *reinterpret_cast<Cell *>(address);
  for (; slot < slots && cells[slot] == address; ++slot)
    sum = static_cast<Cell>(sum + static_cast<Value>(values[slot]));
  *reinterpret_cast<Cell *>(address) = sum;
}

struct Sort {
  cub::DoubleBuffer<unsigned long> cells;
  cub::DoubleBuffer<double> values;

  /// With no room, only finds its size.
  void run(char *room, std::size_t &size, std::int64_t slots) {
    expect(cub::DeviceRadixSort::SortPairs(room, size, cells, values, slots, firstBit, endBit,
                                           mainStream()));
  }
};

std::size_t sortRoom(std::int64_t slots) {
  std::size_t size = 0;
  Sort().run(nullptr, size, slots);
  return size;
}

} // namespace

std::size_t scatterWorkspace(std::int64_t slots) { return 16 * slots + sortRoom(slots); }

void scatter(const Additions &additions) {
  const std::int64_t slots = additions.slots;
  Sort sort{{additions.cells, reinterpret_cast<unsigned long *>(additions.workspace)},
            {additions.values, reinterpret_cast<double *>(additions.workspace) + slots}};
  std::size_t room = sortRoom(slots);
  sort.run(additions.workspace + 16 * slots, room, slots);
  auto *kernel = addRuns<float, float>;
  if (additions.valueSize == sizeof(double))
    kernel =
        additions.cellSize == sizeof(double) ? addRuns<double, double> : addRuns<float, double>;
  kernel<<<(slots + blockSize - 1) / blockSize, blockSize, 0, mainStream()>>>(
      sort.cells.Current(), sort.values.Current(), slots);
  expect(cudaGetLastError());
}

} // namespace looplift::backend
