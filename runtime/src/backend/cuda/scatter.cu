// A program that has no ordered scatter does not link this file.
#include "backend/cuda/stream.h"
#include "backend/scatter.h"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_select.cuh>

#include <algorithm>

namespace looplift::backend {
namespace {

constexpr unsigned blockSize = 256;
constexpr unsigned warpLanes = 32;
constexpr unsigned allLanes = ~0U;
/// Enough to fill any device.
constexpr unsigned mostBlocks = 4096;
/// A longer group is loaded by a whole warp.
constexpr unsigned shortGroup = 128;
/// Loads that a thread has under way together.
constexpr unsigned batch = 8;

unsigned blocksFor(unsigned threads) { return (threads + blockSize - 1) / blockSize; }

__global__ void number(unsigned *numbers, unsigned slots) {
  if (const unsigned slot = (blockIdx.x * blockSize) + threadIdx.x; slot < slots)
    numbers[slot] = slot;
}

__global__ void compare(const unsigned *__restrict__ some, const unsigned *__restrict__ others,
                        unsigned slots, unsigned *differ) {
  unsigned bits = 0;
#pragma unroll 4
  for (unsigned slot = (blockIdx.x * blockSize) + threadIdx.x; slot < slots;
       slot += gridDim.x * blockSize)
    bits |= some[slot] ^ others[slot];
  if (__syncthreads_or(bits != 0) != 0 && threadIdx.x == 0)
    *differ = 1;
}

template <class Cell, class Value>
__device__ Cell addAlone(Cell sum, const unsigned *order, unsigned length, const Value *values) {
  for (unsigned first = 0; first < length; first += batch) {
    Value next[batch];
#pragma unroll
    for (unsigned at = 0; at < batch; ++at)
      next[at] = first + at < length ? values[order[first + at]] : 0;
#pragma unroll
    for (unsigned at = 0; at < batch; ++at)
      if (first + at < length)
        sum = static_cast<Cell>(sum + next[at]);
  }
  return sum;
}

/// Every lane has the same arguments, and gets the sum. Minus zero changes no sum.
template <class Cell, class Value>
__device__ Cell addAsWarp(Cell sum, const unsigned *order, unsigned length, const Value *values) {
  for (unsigned first = 0; first < length; first += batch * warpLanes) {
    Value next[batch];
#pragma unroll
    for (unsigned row = 0; row < batch; ++row) {
      const unsigned at = first + (row * warpLanes) + (threadIdx.x % warpLanes);
      next[row] = at < length ? values[order[at]] : Value(-0.0);
    }
#pragma unroll
    for (unsigned row = 0; row < batch; ++row)
      if (first + (row * warpLanes) < length)
#pragma unroll 8
        for (unsigned lane = 0; lane < warpLanes; ++lane)
          sum = static_cast<Cell>(sum + __shfl_sync(allLanes, next[row], lane));
  }
  return sum;
}

template <class Cell> __device__ Cell *cellOf(unsigned key, const Targets &targets) {
  int at = 0;
  while (at + 1 < targets.count && key >= targets.firstKey[at + 1])
    ++at;
  return reinterpret_cast<Cell *>(targets.firstCell[at]) + (key - targets.firstKey[at]);
}

/// Where groups are few, so are those of a warp, and long ones do not wait for each other.
template <class Cell, class Value>
__global__ void add(Groups groups, const Value *__restrict__ values,
                    const __grid_constant__ Targets targets) {
  const unsigned count = *groups.count;
  const unsigned warps = gridDim.x * (blockSize / warpLanes);
  const unsigned ofWarp = min((count + warps - 1) / warps, warpLanes);
  const unsigned lane = threadIdx.x % warpLanes;
  for (unsigned first = ((blockIdx.x * blockSize) + threadIdx.x) / warpLanes * ofWarp;
       first < count; first += warps * ofWarp) {
    const unsigned mine = first + lane;
    const unsigned key = lane < ofWarp && mine < count ? groups.keys[mine] : 0;
    Cell *cell = key != 0 ? cellOf<Cell>(key, targets) : nullptr;
    unsigned start = 0;
    unsigned length = 0;
    Cell sum = 0;
    if (cell != nullptr) {
      start = groups.starts[mine];
      length = (mine + 1 < count ? groups.starts[mine + 1] : groups.slots) - start;
      sum = *cell;
    }
    if (length <= shortGroup)
      sum = addAlone(sum, groups.order + start, length, values);
    for (unsigned left = __ballot_sync(allLanes, length > shortGroup); left != 0;
         left &= left - 1) {
      const unsigned owner = __ffs(left) - 1;
      const Cell total = addAsWarp(__shfl_sync(allLanes, sum, owner),
                                   groups.order + __shfl_sync(allLanes, start, owner),
                                   __shfl_sync(allLanes, length, owner), values);
      sum = lane == owner ? total : sum;
    }
    if (cell != nullptr)
      *cell = sum;
  }
}

template <class Cell, class Value>
void startAdding(const Groups &groups, const char *values, const Targets &targets) {
  add<Cell, Value><<<std::min(blocksFor(groups.slots), mostBlocks), blockSize, 0, mainStream()>>>(
      groups, reinterpret_cast<const Value *>(values), targets);
  expect(cudaGetLastError());
}

/// With no room, each only finds its size.
struct Grouping {
  const unsigned *keys;
  unsigned *sorted;
  const unsigned *numbers;
  Groups groups;

  std::size_t sort(int bits, char *room, std::size_t size) const {
    expect(cub::DeviceRadixSort::SortPairs(room, size, keys, sorted, numbers, groups.order,
                                           groups.slots, 0, bits, mainStream()));
    return size;
  }
  std::size_t findStarts(char *room, std::size_t size) const {
    expect(cub::DeviceSelect::UniqueByKey(room, size, sorted, numbers, groups.keys, groups.starts,
                                          groups.count, groups.slots, mainStream()));
    return size;
  }
};

std::size_t roomForCub(int slots) {
  const Grouping grouping{nullptr, nullptr, nullptr, {slots}};
  return std::max(grouping.sort(32, nullptr, 0), grouping.findStarts(nullptr, 0));
}

} // namespace

std::size_t roomForGrouping(int slots) {
  return (2 * sizeof(unsigned) * slots) + roomForCub(slots);
}

void group(const unsigned *keys, int bits, const Groups &groups, char *room) {
  auto *numbers = reinterpret_cast<unsigned *>(room);
  const Grouping grouping{keys, numbers + groups.slots, numbers, groups};
  number<<<blocksFor(groups.slots), blockSize, 0, mainStream()>>>(numbers, groups.slots);
  room += 2 * sizeof(unsigned) * groups.slots;
  const std::size_t size = roomForCub(groups.slots);
  grouping.sort(bits, room, size);
  grouping.findStarts(room, size);
}

void compareKeys(const unsigned *some, const unsigned *others, int slots, unsigned *differ) {
  compare<<<std::min(blocksFor(slots), mostBlocks), blockSize, 0, mainStream()>>>(some, others,
                                                                                  slots, differ);
  expect(cudaGetLastError());
}

void addGroups(const Groups &groups, const char *values, const Targets &targets, int cellSize,
               int valueSize) {
  if (cellSize == sizeof(double))
    startAdding<double, double>(groups, values, targets);
  else if (valueSize == sizeof(double))
    startAdding<float, double>(groups, values, targets);
  else
    startAdding<float, float>(groups, values, targets);
}

} // namespace looplift::backend
