// A program that has no ordered scatter does not link this file.
#include "backend/cuda/stream.h"
#include "backend/scatter.h"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_select.cuh>
#include <thrust/iterator/counting_iterator.h>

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

__global__ void number(const unsigned *keys, unsigned *copies, unsigned *numbers, unsigned slots) {
  if (const unsigned slot = (blockIdx.x * blockSize) + threadIdx.x; slot < slots) {
    numbers[slot] = slot;
    if (copies != keys)
      copies[slot] = keys[slot];
  }
}

__global__ void putInOrder(const unsigned *__restrict__ keys, const unsigned *__restrict__ order,
                           unsigned *__restrict__ sorted, unsigned slots, unsigned *fails) {
  bool descends = false;
#pragma unroll 2
  for (unsigned at = (blockIdx.x * blockSize) + threadIdx.x; at < slots;
       at += gridDim.x * blockSize) {
    const unsigned slot = order[at];
    const unsigned before = order[at > 0 ? at - 1 : 0];
    sorted[at] = keys[slot];
    descends |= keys[before] > keys[slot] || (keys[before] == keys[slot] && before > slot);
  }
  if (__syncthreads_or(descends) != 0 && threadIdx.x == 0)
    *fails = 1;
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

using Words = cub::DoubleBuffer<unsigned>;

// With no room, each only finds its size.

std::size_t sort(Words &keys, Words &order, int slots, int bits, char *room, std::size_t size) {
  expect(cub::DeviceRadixSort::SortPairs(room, size, keys, order, slots, 0, bits, mainStream()));
  return size;
}

std::size_t findStarts(const unsigned *sorted, const Groups &groups, char *room, std::size_t size) {
  expect(cub::DeviceSelect::UniqueByKey(room, size, sorted, thrust::counting_iterator<unsigned>(0),
                                        groups.keys, groups.starts, groups.count, groups.slots,
                                        mainStream()));
  return size;
}

std::size_t roomForCub(int slots) {
  Words none;
  return std::max(sort(none, none, slots, 32, nullptr, 0),
                  findStarts(nullptr, {slots}, nullptr, 0));
}

} // namespace

std::size_t roomForGrouping(int slots) { return (sizeof(unsigned) * slots) + roomForCub(slots); }

void group(const unsigned *keys, int bits, const Groups &groups, char *room) {
  constexpr int bitsOfPass = 8;
  const int slots = groups.slots;
  const std::size_t bytes = sizeof(unsigned) * slots;
  auto *const sorted = reinterpret_cast<unsigned *>(room);
  Words keyWords(sorted, groups.keys);
  Words order(groups.order, groups.starts);
  // Each pass changes sides, and the last had best end on the first.
  keyWords.selector = order.selector = (bits + bitsOfPass - 1) / bitsOfPass % 2;
  number<<<blocksFor(slots), blockSize, 0, mainStream()>>>(keys, keyWords.Current(),
                                                           order.Current(), slots);
  const std::size_t size = roomForCub(slots);
  sort(keyWords, order, slots, bits, room + bytes, size);
  for (Words words : {keyWords, order})
    if (words.selector != 0)
      expect(cudaMemcpyAsync(words.Alternate(), words.Current(), bytes, cudaMemcpyDeviceToDevice,
                             mainStream()));
  findStarts(sorted, groups, room + bytes, size);
}

void regroup(const unsigned *keys, const Groups &groups, unsigned *sorted, char *room,
             unsigned *fails) {
  const int slots = groups.slots;
  putInOrder<<<std::min(blocksFor(slots), mostBlocks), blockSize, 0, mainStream()>>>(
      keys, groups.order, sorted, slots, fails);
  findStarts(sorted, groups, room + (sizeof(unsigned) * slots), roomForCub(slots));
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
