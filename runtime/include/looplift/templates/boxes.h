// Deals the iterations of one or more boxes out to the threads of one launch.
//
//   Boxes<2> boxes;
//   boxes.add(0, 0, {{1, n}, {1, n}});
//   boxes.add(1, 0, {{0, n}});
//   boxes.run(launch, step<int>, step<long>);
//
//   template <class Index> __global__ void step(BoxTable<Index, 2> boxes) {
//     Place<Index> place = boxes.place();
//     if (place.body == 0)
//       for (; place.more(alongY); place.next(alongY))
//         a[place.y() * n + place.x()] = 0;
//
// Each box has its own range of blocks and its own block shape. A thread does a few iterations
// along its box's last axis. The layout depends on the sizes alone, so runs repeat.
#ifndef LOOPLIFT_BOXES_H
#define LOOPLIFT_BOXES_H

#include "looplift/launch/launch.h"

#include <initializer_list>

namespace looplift {

constexpr int blockBits = 8;
constexpr unsigned blockThreads = 1U << blockBits;
/// For threads that work long and may be few, so that each processor gets some.
constexpr int smallBlockBits = 6;
constexpr int mostAxes = 3;
constexpr int alongX = 0;
constexpr int alongY = 1;
constexpr int alongZ = 2;

/// Iterations of a counter that goes by `step` from `first` to short of `limit`.
constexpr std::int64_t trips(std::int64_t first, std::int64_t limit, std::int64_t step) {
  if (step > 0 ? limit <= first : limit >= first)
    return 0;
  const std::int64_t distance =
      (step > 0 ? Range(first, limit - 1) : Range(limit + 1, first)).size();
  return ((distance - 1) / (step > 0 ? step : -step)) + 1;
}

/// One thread loop.
struct Axis {
  std::int64_t first = 0;
  std::int64_t count = 1;
  std::int64_t step = 1;

  constexpr Axis() = default;
  constexpr Axis(std::int64_t first, std::int64_t limit, std::int64_t step = 1)
      : first(first), count(trips(first, limit, step)), step(step) {}
  constexpr bool operator==(const Axis &other) const {
    return first == other.first && count == other.count && step == other.step;
  }
  [[nodiscard]] constexpr Range values() const { return hull(first, first + ((count - 1) * step)); }
};

/// Divides a number below 2^31 with one multiplication.
struct Divisor {
  unsigned value;
  unsigned magic;
  unsigned shift;

  [[nodiscard]] __device__ unsigned divide(unsigned dividend) const {
    return (static_cast<unsigned>(std::uint64_t{dividend} * magic >> 32U) + dividend) >> shift;
  }
  /// Leaves the quotient, and returns the remainder.
  __device__ unsigned takeDigit(unsigned &number) const {
    const unsigned quotient = divide(number);
    const unsigned digit = number - (quotient * value);
    number = quotient;
    return digit;
  }
};

/// The counters of a box that go up by one. With two axes, the outer is z.
struct Volume {
  int first[mostAxes];
  int last[mostAxes];

  [[nodiscard]] std::int64_t count(int axis) const { return last[axis] - first[axis] + 1; }
};

namespace detail {

__device__ constexpr int highestBit(int value) {
  return value < 2 ? value : 2 * highestBit(value / 2);
}

/// The last box that starts at or before this block.
template <int Capacity>
__device__ __forceinline__ int boxOfBlock(const unsigned (&firstBlock)[Capacity]) {
  int at = 0;
  if (Capacity > 1 && blockIdx.x >= firstBlock[Capacity > 1 ? 1 : 0])
    for (int half = highestBit(Capacity - 1); half > 0; half /= 2)
      at += at + half < Capacity && firstBlock[at + half] <= blockIdx.x ? half : 0;
  return at;
}

} // namespace detail

/// How a box is cut into blocks.
struct Tiling {
  Divisor tiles[mostAxes - 1];  ///< Blocks along x and y.
  unsigned char bits[mostAxes]; ///< Of the threads of a block along each axis.
  unsigned char each[mostAxes]; ///< Iterations that a thread does along each.
  unsigned char skipped;        ///< Idle threads before the first iteration, which align the rest.
  unsigned char body;
};

/// A thread's iterations.
template <class Index> struct Place {
  int body;
  Index first[mostAxes];
  Index iteration[mostAxes];
  Index stride[mostAxes];
  Index end[mostAxes];

  /// Each takes the box's last axis.
  [[nodiscard]] __device__ __forceinline__ bool more(int axis) const {
    return iteration[axis] < end[axis];
  }
  __device__ __forceinline__ void next(int axis) { iteration[axis] += stride[axis]; }

  [[nodiscard]] __device__ Index x(Index step = 1) const {
    return first[0] + (step * iteration[0]);
  }
  [[nodiscard]] __device__ Index y(Index step = 1) const {
    return first[1] + (step * iteration[1]);
  }
  [[nodiscard]] __device__ Index z(Index step = 1) const {
    return first[2] + (step * iteration[2]);
  }
};

/// The kernel's parameter. Index is `int` where that can hold every index, and `long` otherwise.
template <class Index, int Capacity> struct BoxTable {
  struct Entry {
    Index first[mostAxes];
    Index count[mostAxes];
    Tiling tiling;
  };
  unsigned firstBlock[Capacity];
  Entry entries[Capacity];

  /// Also waits for earlier kernels, once the index arithmetic is done.
  [[nodiscard]] __device__ __forceinline__ Place<Index> place() const {
    const int at = detail::boxOfBlock(firstBlock);
    const Entry &box = entries[at];
    Place<Index> mine;
    mine.body = box.tiling.body;
    unsigned block = blockIdx.x - firstBlock[at];
    unsigned thread = threadIdx.x;
    bool inside = true;
    for (int axis = 0; axis < mostAxes; ++axis) {
      const unsigned tile = axis + 1 < mostAxes ? box.tiling.tiles[axis].takeDigit(block) : block;
      const Index width = Index{1} << box.tiling.bits[axis];
      const Index span = width * box.tiling.each[axis];
      const Index start =
          (Index(tile) * span) + Index(thread & (width - 1)) - (axis == 0 ? box.tiling.skipped : 0);
      mine.first[axis] = awaitOnce(axis, box.first[axis]);
      mine.iteration[axis] = start;
      mine.stride[axis] = width;
      mine.end[axis] = start + span < box.count[axis] ? start + span : box.count[axis];
      inside = inside && start >= 0 && start < box.count[axis];

      thread >>= box.tiling.bits[axis];
    }
    for (int axis = 0; axis < mostAxes; ++axis)
      mine.end[axis] = inside ? mine.end[axis] : mine.iteration[axis];
    return mine;
  }

private:
  __device__ static Index awaitOnce(int axis, Index first) {
    return axis + 1 == mostAxes ? awaitEarlierKernels(first) : first;
  }
};

/// What Boxes knows of one box.
struct TiledBox {
  Axis axes[mostAxes];
  int dimensions;
  /// A bit for each earlier box that must finish first if the two overlap.
  std::uint64_t follows;
  bool runs;
  Tiling tiling;
  std::int64_t blocks;
  /// Whether it must wait for a box of the batch before it.
  bool startsBatch;
  /// Whether a counter is too large for `int`.
  bool wide;
  /// Unless it is wide, or has steps.
  Volume volume;

  [[nodiscard]] std::int64_t cells() const { return axes[0].count * axes[1].count * axes[2].count; }
};

/// The part of Boxes that does not depend on their number. Boxes that are the same as before the
/// last clear() are not cut again.
class LOOPLIFT_LOCAL BoxList {
public:
  BoxList(const BoxList &) = delete;
  BoxList &operator=(const BoxList &) = delete;

  void clear();
  /// `body` tells the kernel what to run. A box that does not `run` has no threads. One that
  /// `sums` does little but reduce, and gets few blocks.
  void add(int body, std::uint64_t follows, std::initializer_list<Axis> axes, bool runs = true,
           bool sums = false);
  /// Makes that the only box.
  void assign(Launch &launch, std::initializer_list<Axis> axes, bool runs = true,
              bool sums = false) {
    clear();
    add(0, 0, axes, runs, sums);
    check(launch);
  }
  /// Makes that the only box, and the current batch.
  void makeOnly(const TiledBox &box);
  /// Boxes share a flat array with these byte strides along their axes.
  void shareStrides(std::initializer_list<std::int64_t> strides);

  [[nodiscard]] const TiledBox &operator[](int index) const { return boxes[index]; }
  [[nodiscard]] std::int64_t blocks() const { return blockCount; }
  /// Requires that one launch can take the blocks.
  void check(Launch &launch) const { launch.require(blockCount <= INT32_MAX, unmet::size); }
  /// After bind(): whether `int` can hold the counters and every index.
  [[nodiscard]] bool narrow(const Launch &launch) const { return !wide && launch.narrow(); }

  /// Moves on to the next boxes that can run at once. After false, it starts again.
  bool nextBatch();
  [[nodiscard]] bool isLastBatch() const { return batchEnd == size; }
  void skipBatches() { batchEnd = size; }
  [[nodiscard]] Grid grid() const;
  /// Null past the batch's end.
  [[nodiscard]] const TiledBox *inBatch(int index) const {
    return batchBegin + index < batchEnd ? &boxes[batchBegin + index] : nullptr;
  }
  /// The same as long as the batch is, and never zero.
  [[nodiscard]] std::uint64_t batchKey() const { return (version << 8U) + batchBegin; }

protected:
  BoxList(TiledBox *storage, int bits) : boxes(storage), bits(bits) {}
  ~BoxList() = default;

private:
  void findBatches();

  TiledBox *boxes;
  /// Of the threads of a block.
  int bits;
  int batchBegin = 0;
  int batchEnd = 0;
  int size = 0;
  bool changed = true;
  bool stridesHeld = true;
  std::uint64_t version = 0;
  std::int64_t blockCount = 0;
  bool wide = false;
  bool stridesHold = true;
};

template <int Capacity, int Bits = blockBits> class Boxes : public BoxList {
public:
  Boxes() : BoxList(storage, Bits) {}

  /// The current batch.
  template <class Index> operator BoxTable<Index, Capacity>() const {
    BoxTable<Index, Capacity> table{};
    unsigned block = 0;
    for (int at = 0; at < Capacity; ++at) {
      table.firstBlock[at] = block;
      if (inBatch(at) == nullptr)
        continue;
      const TiledBox &box = *inBatch(at);
      for (int axis = 0; axis < mostAxes; ++axis) {
        table.entries[at].first[axis] = static_cast<Index>(box.axes[axis].first);
        table.entries[at].count[axis] = static_cast<Index>(box.axes[axis].count);
      }
      table.entries[at].tiling = box.tiling;
      block += static_cast<unsigned>(box.blocks);
    }
    return table;
  }

  /// Starts one of a kernel's two forms for the current batch.
  template <class Narrow, class Wide, class... Arguments>
  void runBatch(Launch &launch, Narrow narrowKernel, Wide wideKernel,
                const Arguments &...arguments) {
    if (narrow(launch))
      launch.run(narrowKernel, grid(), *this, arguments...);
    else
      launch.run(wideKernel, grid(), *this, arguments...);
  }

  template <class Narrow, class Wide, class... Arguments>
  void run(Launch &launch, Narrow narrowKernel, Wide wideKernel, const Arguments &...arguments) {
    while (nextBatch())
      runBatch(launch, narrowKernel, wideKernel, arguments...);
  }

private:
  TiledBox storage[Capacity] = {};
};

} // namespace looplift

#endif
