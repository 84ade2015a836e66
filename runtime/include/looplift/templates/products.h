// Runs a loop inside the threads in steps, for each of which the block first puts the loop's
// operands into shared memory. Every cell still sees the loop's iterations in order.
//
//   const ProductTile<SquareTiles> tile(space);
//   double sum[SquareTiles::cells];
//   tile.forCells([&](int cell, int j, int i) { sum[cell] = 0; });
//   tile.sweep(0, n,
//              [&](int cell, int j, int i, int k, double a, double b) { sum[cell] += a * b; },
//              tileOperand<alongY, Lies::InDepth>([&](int i, int k) { return a(i, k); }),
//              tileOperand<alongX, Lies::Across>([&](int j, int k) { return b(k, j); }));
//   tile.forCells([&](int cell, int j, int i) { c(i, j) = sum[cell]; });
//
// Operands are evaluated only within the space. The loop's body also runs for cells outside it, so
// it must touch nothing but its cell's variables.
#ifndef LOOPLIFT_PRODUCTS_H
#define LOOPLIFT_PRODUCTS_H

#include "looplift/launch/launch.h"
#include "looplift/templates/boxes.h"

namespace looplift {

/// For a product of matrices: each thread has 4 x 4 of the block's 64 x 64 cells.
struct SquareTiles {
  static constexpr int axes = 2, owners = 16, each = 4, cells = each * each, depth = 16;
  static constexpr int unrolled = 4, residentBlocks = 2;
};

/// For a matrix times a vector: all threads fetch, and the first few have a cell each.
struct LineTiles {
  static constexpr int axes = 1, owners = 16, each = 1, cells = 1, depth = 128;
  static constexpr int unrolled = 16, residentBlocks = 4;
};

/// Where an operand's neighbours in memory are, which neighbouring threads should fetch.
enum class Lies : std::uint8_t { InDepth, Across };

template <int Along, Lies How, class Value> struct TileOperand {
  static constexpr int axis = Along;
  static constexpr bool inDepth = How == Lies::InDepth;
  /// Of the counter along the axis, and that of the loop.
  Value value;
};

template <int Along, Lies How, class Value>
__device__ TileOperand<Along, How, Value> tileOperand(Value value) {
  return {value};
}

/// The counters' values along each axis. One beyond the shape's own has a layer of blocks for each.
struct TileSpace {
  int first[mostAxes];
  int last[mostAxes];
};

/// A shape's tiles in shared memory.
template <class Shape> struct TileLayout {
  static constexpr int side = Shape::owners * Shape::each;
  /// Cells of a thread that lie side by side, so that one instruction reads their operands.
  static constexpr int adjacent = Shape::each > 1 ? 2 : 1;
  /// Padded, to spread an operand that lies in depth over the banks.
  static constexpr int pitch = side + adjacent;
  static constexpr int operandBytes = Shape::depth * pitch * sizeof(double);
};

/// A thread's part in its block's tile.
template <class Shape> class ProductTile : TileLayout<Shape> {
  using Layout = TileLayout<Shape>;

public:
  __device__ explicit ProductTile(const TileSpace &space)
      : space(space), thread(awaitEarlierKernels(static_cast<int>(threadIdx.x))),
        corner{space.first[alongX] + (static_cast<int>(blockIdx.x) * Layout::side),
               space.first[alongY] + (static_cast<int>(blockIdx.y) * Layout::side)} {
    LOOPLIFT_UNROLL
    for (int cell = 0; cell < Shape::cells; ++cell) {
      bool inside = isOwner();
      for (int axis = 0; axis < Shape::axes; ++axis)
        inside = inside && counter(axis, cell) <= space.last[axis];
      live |= inside ? 1U << cell : 0;
    }
  }

  [[nodiscard]] __device__ int layer() const {
    return space.first[Shape::axes] + static_cast<int>(blockIdx.z);
  }

  /// Drops the cells that fail the test. False if the block has none left.
  template <class Test> __device__ __forceinline__ bool keep(Test test) {
    unsigned kept = 0;
    forCells([&](int cell, int x, int y) { kept |= test(x, y) ? 1U << cell : 0; });
    live = kept;
    int &any = sharedMemory<int>()[0];
    if (thread == 0)
      any = 0;
    __syncthreads();
    if (live != 0)
      atomicAdd(any, 1);
    __syncthreads();
    const bool found = any != 0;
    __syncthreads();
    return found;
  }

  template <class Visit> __device__ __forceinline__ void forCells(Visit visit) const {
    LOOPLIFT_UNROLL
    for (int cell = 0; cell < Shape::cells; ++cell)
      if ((live >> cell & 1U) != 0)
        call(visit, cell);
  }

  template <class Step, class... Operands>
  __device__ __forceinline__ void sweep(int first, int limit, Step step,
                                        Operands... operands) const {
    sweep(std::index_sequence_for<Operands...>(), first, limit, step, operands...);
  }

private:
  [[nodiscard]] __device__ bool isOwner() const {
    return Shape::axes > 1 || thread < Shape::owners;
  }

  [[nodiscard]] __device__ int offset(int axis, int cell) const {
    const int owner = axis == alongX ? thread % Shape::owners : thread / Shape::owners;
    const int own = axis == alongX ? cell % Shape::each : cell / Shape::each;
    return (((own / Layout::adjacent * Shape::owners) + owner) * Layout::adjacent) +
           (own % Layout::adjacent);
  }

  [[nodiscard]] __device__ int counter(int axis, int cell) const {
    return corner[axis] + offset(axis, cell);
  }

  template <class Visit, class... More>
  __device__ __forceinline__ void call(Visit &visit, int cell, More... more) const {
    if constexpr (Shape::axes == 1)
      visit(cell, counter(alongX, cell), more...);
    else
      visit(cell, counter(alongX, cell), counter(alongY, cell), more...);
  }

  template <class Operand>
  __device__ __forceinline__ static auto &staged(const Operand &operand, int slot, int depth,
                                                 int across) {
    using T = decltype(operand.value(0, 0));
    const int start = slot * Layout::operandBytes / static_cast<int>(sizeof(T));
    return sharedMemory<T>()[start + (depth * Layout::pitch) + across];
  }

  /// What lies beyond the space or the loop's limit repeats the last value.
  template <class Operand>
  __device__ __forceinline__ void stage(const Operand &operand, int slot, int from,
                                        int limit) const {
    constexpr int threads = blockThreads;
    constexpr int span = Operand::inDepth ? Shape::depth : Layout::side;
    LOOPLIFT_UNROLL
    for (int done = 0; done < Shape::depth * Layout::side; done += threads) {
      const int near = thread % span;
      const int far = (thread / span) + (done / span);
      const int depth = Operand::inDepth ? near : far;
      const int across = Operand::inDepth ? far : near;
      staged(operand, slot, depth, across) =
          operand.value(least(corner[Operand::axis] + across, space.last[Operand::axis]),
                        least(from + depth, limit - 1));
    }
  }

  template <std::size_t... Slots, class Step, class... Operands>
  __device__ __forceinline__ void sweep(std::index_sequence<Slots...> /*slots*/, int first,
                                        int limit, Step &step, const Operands &...operands) const {
    for (int from = first; from < limit; from += Shape::depth) {
      (stage(operands, Slots, from, limit), ...);
      __syncthreads();
      const auto iterate = [&](int depth) {
        LOOPLIFT_UNROLL
        for (int cell = 0; cell < Shape::cells; ++cell)
          call(step, cell, from + depth,
               staged(operands, Slots, depth, offset(Operands::axis, cell))...);
      };
      const int count = isOwner() ? least(limit - from, Shape::depth) : 0;
      int depth = 0;
      LOOPLIFT_ROLLED
      while (depth + Shape::unrolled <= count) {
        LOOPLIFT_UNROLL
        for (int done = 0; done < Shape::unrolled; ++done)
          iterate(depth++);
      }
      LOOPLIFT_ROLLED
      while (depth < count)
        iterate(depth++);
      __syncthreads();
    }
  }

  const TileSpace &space;
  int thread;
  int corner[2];
  /// A bit for each of the thread's cells that the nest has.
  unsigned live = 0;
};

/// The launch code's side: the tiles that cover a box.
template <class Shape> class ProductTiles {
  using Layout = TileLayout<Shape>;

public:
  /// `operands` is the most that a sweep has.
  ProductTiles(const TiledBox &box, int operands)
      : runs(box.cells() > 0), sharedBytes(operands * Layout::operandBytes) {
    for (int axis = 0; axis < mostAxes; ++axis)
      values[axis] = box.axes[axis].values();
  }

  /// For an axis whose bounds depend on the other's counter. False if some value between the least
  /// and the greatest of either counter never occurs, for operands there might not exist.
  template <int Inner, class Bounds> bool cover(Bounds boundsAt) {
    Range inner;
    Range outer;
    for (std::int64_t at = values[1 - Inner].first; runs && at <= values[1 - Inner].last; ++at) {
      const Axis line = boundsAt(at);
      if (line.count == 0)
        continue;
      if (!outer.empty() &&
          (at != outer.last + 1 || overlap(inner + Range(-1, 1), line.values()).empty()))
        return false;
      inner = hull(inner, line.values());
      outer = hull(outer, at);
    }
    values[Inner] = inner;
    values[1 - Inner] = outer;
    return !outer.empty();
  }

  /// Whether the tiles can run these sweeps, and gain by it. `inDepth`: one along x lies so.
  [[nodiscard]] bool suit(const Launch &launch, std::initializer_list<Axis> sweeps,
                          bool inDepth) const {
    const auto isNarrow = [](Range range) { return detail::magnitude(range) <= INT32_MAX / 2; };
    std::int64_t longest = 0;
    for (const Axis &sweep : sweeps) {
      if (sweep.count == 0 || !isNarrow(sweep.values()))
        return false;
      longest = greatest(longest, sweep.count);
    }
    return runs && isNarrow(values[alongX]) && isNarrow(values[alongY]) &&
           blocks(alongY) <= UINT16_MAX && layers() <= UINT16_MAX &&
           sharedBytes <= launch.device().sharedBytes &&
           (launch.eager() || pay(launch.device().processors, longest, inDepth));
  }

  [[nodiscard]] std::int64_t mostBlocks() const {
    return blocks(alongX) * blocks(alongY) * layers();
  }

  [[nodiscard]] Grid grid() const {
    const auto count = [](std::int64_t blocks) { return static_cast<unsigned>(blocks); };
    return {{count(blocks(alongX)), count(blocks(alongY)), count(layers())},
            {blockThreads},
            true,
            sharedBytes};
  }

  operator TileSpace() const {
    TileSpace space{};
    for (int axis = 0; axis < mostAxes; ++axis) {
      space.first[axis] = static_cast<int>(values[axis].first);
      space.last[axis] = static_cast<int>(values[axis].last);
    }
    return space;
  }

private:
  [[nodiscard]] std::int64_t blocks(int axis) const {
    return axis < Shape::axes ? trips(0, values[axis].size(), Layout::side) : 1;
  }
  [[nodiscard]] std::int64_t layers() const { return values[Shape::axes].size(); }

  /// Tiles must be mostly full. They gain wherever a thread a cell would read scattered addresses.
  /// Otherwise square ones need a fair share of the processors, and lines a half-empty device.
  [[nodiscard]] bool pay(std::int64_t processors, std::int64_t depth, bool inDepth) const {
    for (int axis = 0; axis < Shape::axes; ++axis)
      if (2 * values[axis].size() <= Layout::side)
        return false;
    if (Shape::axes == 2)
      return 2 * depth >= Shape::depth && (inDepth || 4 * mostBlocks() >= processors);
    return 4 * depth >= Shape::depth &&
           (inDepth || values[alongX].size() * layers() < processors * blockThreads);
  }

  Range values[mostAxes];
  bool runs;
  unsigned sharedBytes;
};

} // namespace looplift

#endif
