// Runs a loop over each row's entries, where one row ends as the next starts. The block's threads
// evaluate the operands of a window of entries together, from neighbouring addresses. Then each
// row's own thread takes the steps for its part of the window, in order.
//
//   const RowBlock tile(space);
//   double sum[RowBlock::cells] = {};
//   tile.sweep([&](int i) { return start[i]; },
//              [&](int cell, int i, int e, double term) { sum[cell] += term; },
//              [&](int e) { return value[e] * x[column[e]]; });
//   tile.forCells([&](int cell, int i) { y[i] = sum[cell]; });
//
// The starts need not ascend: a row evaluates for itself whatever no window has offered it.
#ifndef LOOPLIFT_ROWS_H
#define LOOPLIFT_ROWS_H

#include "looplift/launch/launch.h"
#include "looplift/templates/boxes.h"

namespace looplift {

struct RowSpace {
  int first;
  int limit;
  /// Rows of a block: at most one for each thread.
  int each;
};

/// A thread's part in its block's rows.
class RowBlock {
public:
  static constexpr int cells = 1;
  static constexpr int residentBlocks = 5;
  /// Entries that a thread fetches at once, and that the block does.
  static constexpr int fetched = 8;
  static constexpr int window = fetched * blockThreads;

  __device__ explicit RowBlock(const RowSpace &space)
      : thread(awaitEarlierKernels(static_cast<int>(threadIdx.x))),
        first(space.first + (static_cast<int>(blockIdx.x) * space.each)),
        limit(least(first + space.each, space.limit)) {}

  template <class Visit> __device__ __forceinline__ void forCells(Visit visit) const {
    if (first + thread < limit)
      visit(0, first + thread);
  }

  template <class Start, class Step, class... Operands>
  __device__ __forceinline__ void sweep(Start startOf, Step step, Operands... operands) const {
    sweep(std::index_sequence_for<Operands...>(), startOf, step, operands...);
  }

private:
  template <class T> __device__ __forceinline__ static T &staged(int slot, int entry) {
    return sharedMemory<T>()[(slot * window * static_cast<int>(sizeof(double) / sizeof(T))) +
                             entry];
  }

  /// What lies beyond the count repeats the last value.
  template <class Operand, class Entry>
  __device__ __forceinline__ void stage(const Operand &operand, int slot, Entry from,
                                        int count) const {
    using T = decltype(operand(from));
    T values[fetched];
    LOOPLIFT_UNROLL
    for (int at = 0; at < fetched; ++at)
      values[at] = operand(from + least((at * int{blockThreads}) + thread, count - 1));
    LOOPLIFT_UNROLL
    for (int at = 0; at < fetched; ++at)
      staged<T>(slot, (at * int{blockThreads}) + thread) = values[at];
  }

  template <std::size_t... Slots, class Start, class Step, class... Operands>
  __device__ __forceinline__ void sweep(std::index_sequence<Slots...> /*slots*/, Start &startOf,
                                        Step &step, const Operands &...operands) const {
    using Entry = decltype(startOf(first));
    const int row = first + thread;
    Entry entry = startOf(least(row, limit));
    const Entry end = startOf(least(row + 1, limit));
    const Entry blockEnd = startOf(limit);
    for (Entry from = startOf(first); from < blockEnd;) {
      const auto count = static_cast<int>(least<std::uint64_t>(
          static_cast<std::uint64_t>(blockEnd) - static_cast<std::uint64_t>(from), window));
      (stage(operands, Slots, from, count), ...);
      __syncthreads();
      if (entry >= from)
        for (const Entry stop = least<Entry>(end, from + count); entry < stop; ++entry)
          step(0, row, entry,
               staged<decltype(operands(entry))>(Slots, static_cast<int>(entry - from))...);
      from += count;
      __syncthreads();
    }
    for (; entry < end; ++entry)
      step(0, row, entry, operands(entry)...);
  }

  int thread;
  int first;
  int limit;
};

/// The launch code's side: the blocks that cover a box of rows.
class RowBlocks {
public:
  /// `operands` is the most that a sweep has.
  RowBlocks(const TiledBox &box, int operands)
      : rows(box.axes[0]), sharedBytes(operands * RowBlock::window * sizeof(double)) {}

  /// Whether the blocks can run, and gain by it. Where rows are few, each block takes fewer.
  bool suit(const Launch &launch) {
    constexpr std::int64_t blocksOfProcessor = 16;
    const std::int64_t processors = launch.device().processors;
    each = least<std::int64_t>(greatest(rows.count / (processors * blocksOfProcessor), fewestEach),
                               blockThreads);
    return sharedBytes <= launch.device().sharedBytes &&
           (launch.eager() || rows.count >= 2 * fewestEach * processors);
  }

  [[nodiscard]] std::int64_t mostBlocks() const { return trips(0, rows.count, fewestEach); }

  [[nodiscard]] Grid grid() const {
    return {{static_cast<unsigned>(trips(0, rows.count, each))}, {blockThreads}, true, sharedBytes};
  }

  operator RowSpace() const {
    return {static_cast<int>(rows.first), static_cast<int>(rows.first + rows.count),
            static_cast<int>(each)};
  }

private:
  static constexpr std::int64_t fewestEach = 32;

  Axis rows;
  unsigned sharedBytes;
  std::int64_t each = 0;
};

} // namespace looplift

#endif
