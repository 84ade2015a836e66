// Stencils that follow each other, in one pass over memory: producers with their consumers, and
// several time steps.
//   for (t...) { flux(f, u); update(v, u, f); swap(u, v); }
//
// A block marches along z through a tile of planes. In each turn a plane of each input arrives, and
// each stage computes a plane that trails those that it reads. A Version holds the latest planes of
// an array as one stage leaves it: a thread's own cells in registers, and for its neighbours' sake
// in shared memory. Tiles overlap, since each stage spoils their rims. Where a stage stores
// nothing, its version takes the cells of the version before.
#ifndef LOOPLIFT_PIPELINES_H
#define LOOPLIFT_PIPELINES_H

#include "looplift/launch/step.h"
#include "looplift/templates/boxes.h"

namespace looplift {

/// Where the cells of an array are, within a box.
struct Planes {
  void *cells;
  int origin;
  int strides[mostAxes];
  Volume box;
};

/// The first parameter of a pipeline's kernel.
struct PipelineTable {
  /// The cells that the blocks share out.
  Volume domain;
  /// Along each axis: where the first tile starts, and the cells of each.
  int start[mostAxes];
  int pitch[mostAxes];
  Divisor tiles[mostAxes - 1];
  Volume stages[mostStages];
  Planes loaded[mostStepFields];
  Planes stored[mostStepFields];
};

/// A scalar, as each step has it.
template <class T> struct PerStep {
  T values[mostJoinedSteps];

  PerStep(T value) : values{value} {}
  __device__ __forceinline__ T operator[](int step) const { return values[step]; }
};

/// Some of a thread's cells, with a bit for each, in some planes.
struct CellMask {
  unsigned cells;
  int first, last;

  [[nodiscard]] __device__ __forceinline__ unsigned in(int plane) const {
    const auto from = static_cast<unsigned>(first);
    return plane - from <= last - from ? cells : 0;
  }
  __device__ __forceinline__ CellMask operator&(const CellMask &other) const {
    const int from = greatest(first, other.first);
    const int to = least(last, other.last);
    return {from <= to ? cells & other.cells : 0, from, to};
  }
};

/// `Rows` rows of `Lanes` threads, each with `Count` cells. They lie below each other, or with no
/// y axis `Lanes` apart. `Wraps` is as in StepForm.
template <int Axes, int Lanes, int Rows, int Count, unsigned Wraps> class PipelineTile {
public:
  static constexpr int count = Count;
  static constexpr int lanes = Lanes;
  static constexpr int area = Lanes * Rows * Count;

  __device__ __forceinline__ explicit PipelineTile(const PipelineTable &table, const Margins &halo)
      : table(table) {
    unsigned block = blockIdx.x;
    int corner[mostAxes];
    LOOPLIFT_UNROLL
    for (int axis = 0; axis < mostAxes; ++axis) {
      const unsigned tile = axis + 1 < mostAxes ? table.tiles[axis].takeDigit(block) : block;
      const int first = table.start[axis] + (static_cast<int>(tile) * table.pitch[axis]);
      corner[axis] = first - halo.before[axis];
      own.first[axis] = greatest(first, table.domain.first[axis]);
      own.last[axis] = least(first + table.pitch[axis] - 1, table.domain.last[axis]);
    }
    // The last threads of a row take the halo before it, so that warps store whole sectors. A
    // partial one makes the cache fetch the rest.
    const int lane = static_cast<int>((threadIdx.x + (Axes == 3 ? halo.before[0] : 0)) % Lanes);
    const int row = Rows == 1 ? 0 : static_cast<int>(threadIdx.x / Lanes) * Count;
    place = (row * Lanes) + lane;
    x0 = awaitEarlierKernels(corner[0] + lane);
    y0 = corner[1] + row;
    isIdle = round(halo).cells == 0;
    LOOPLIFT_UNROLL
    for (int cell = 0; cell < Count; ++cell)
      distances[cell] = Axes == 3 ? y(cell) - y(0) : x(cell) - x(0);
  }

  /// Runs the turns, the first `lead` planes before its own and the last `lag` planes after them.
  template <int Unrolled, class Turn>
  __device__ __forceinline__ void march(int lead, int lag, Turn takeTurn) {
    if (isEmulated && isIdle)
      return;
    LOOPLIFT_ROLLED
    for (plane = own.first[2] - lead; plane <= own.last[2] + lag;) {
      LOOPLIFT_UNROLL
      for (int some = 0; some < Unrolled; ++some, ++plane, ++turn) {
        takeTurn();
        __syncthreads();
      }
    }
  }

  /// The block's own cells, and so many round them.
  [[nodiscard]] __device__ __forceinline__ CellMask round(const Margins &margin) const {
    Volume box;
    LOOPLIFT_UNROLL
    for (int axis = 0; axis < mostAxes; ++axis) {
      box.first[axis] = own.first[axis] - margin.before[axis];
      box.last[axis] = own.last[axis] + margin.after[axis];
    }
    return maskOf<0>(box);
  }
  [[nodiscard]] __device__ __forceinline__ CellMask within(const Volume &box) const {
    return maskOf<Wraps>(box);
  }
  [[nodiscard]] __device__ __forceinline__ CellMask boxOf(int stage) const {
    return within(table.stages[stage]);
  }
  [[nodiscard]] __device__ __forceinline__ CellMask storedOf(int array) const {
    return round({}) & within(table.stored[array].box);
  }

  [[nodiscard]] __device__ __forceinline__ int x(int cell) const {
    return wrapped<alongX>(x0 + (Axes == 3 ? 0 : cell * Lanes));
  }
  [[nodiscard]] __device__ __forceinline__ int y(int cell) const {
    return wrapped<alongY>(y0 + (Axes == 3 ? cell : 0));
  }
  [[nodiscard]] __device__ __forceinline__ int z(int trail) const {
    return wrapped<alongZ>(plane - trail);
  }

  /// A thread's cells in one plane of an array.
  template <class T, bool Wrapping> struct Column {
    const PipelineTile &tile;
    T *first;
    int stride;

    __device__ __forceinline__ T *operator[](int cell) const {
      constexpr int size = sizeof(T);
      if constexpr (Wrapping && wraps(Axes == 3 ? alongY : alongX))
        return strided(first, stride, tile.distances[cell] * size);
      else
        return strided(first, stride, cell * (Axes == 3 ? 1 : Lanes) * size);
    }
  };

  /// The block's own cells need no wrapping.
  template <class T, bool Wrapping>
  [[nodiscard]] __device__ __forceinline__ Column<T, Wrapping> columnIn(const Planes &planes,
                                                                        int trail) const {
    // Terms may wrap on the way to an index that does not.
    const auto term = [&](int axis, unsigned counter) {
      return counter * static_cast<unsigned>(planes.strides[axis]);
    };
    const unsigned index = planes.origin + term(alongZ, Wrapping ? z(trail) : plane - trail) +
                           (Axes == 3 ? term(alongY, Wrapping ? y(0) : y0) : 0) +
                           term(alongX, Wrapping ? x(0) : x0);
    return {*this, strided(static_cast<T *>(planes.cells), static_cast<int>(index), sizeof(T)),
            planes.strides[Axes == 3 ? alongY : alongX]};
  }

  const PipelineTable &table;
  /// Of the thread's first cell within a plane of the tile.
  int place;
  /// The plane of a version that trails by none.
  int plane = 0;
  unsigned turn = 0;

private:
  static __device__ constexpr bool wraps(int axis) { return (Wraps >> axis & 1U) != 0; }

  /// Right for cells that are less than the length of the axis from its ends.
  template <int Axis> [[nodiscard]] __device__ __forceinline__ int wrapped(int counter) const {
    if constexpr (wraps(Axis)) {
      const int first = table.stages[0].first[Axis];
      const int last = table.stages[0].last[Axis];
      return counter + (counter < first ? last - first + 1 : counter > last ? first - last - 1 : 0);
    } else {
      return counter;
    }
  }

  template <unsigned Endless>
  [[nodiscard]] __device__ __forceinline__ CellMask maskOf(const Volume &box) const {
    const auto holds = [&](int axis, int counter) {
      return (Endless >> axis & 1U) != 0 ||
             (counter >= box.first[axis] && counter <= box.last[axis]);
    };
    unsigned cells = 0;
    LOOPLIFT_UNROLL
    for (int cell = 0; cell < Count; ++cell)
      if (Axes == 3 ? holds(alongX, x0) && holds(alongY, y0 + cell)
                    : holds(alongX, x0 + (cell * Lanes)))
        cells |= 1U << cell;
    if constexpr ((Endless >> alongZ & 1U) != 0)
      return {cells, INT32_MIN, INT32_MAX};
    else
      return {cells, box.first[2], box.last[2]};
  }

  Volume own;
  int x0, y0;
  /// From the first cell to each, where they wrap round.
  int distances[Count];
  bool isIdle;
};

/// Which cells a stage's code runs for.
enum class Running : std::uint8_t {
  /// Those that lie outside its box or on a spoilt rim too, where it does no harm.
  ForAll,
  /// The same, but not in a thread that has no others.
  ForThreadsInside,
  ForCellsInside,
};

/// One run of a stencil's code, in one step.
template <class Tile, int Trail, Running How> class PipelineStage {
public:
  struct Cell {
    static constexpr int trail = Trail;
    int number;
    int z, y, x;
    bool isInside;
  };

  /// Its values matter within that margin round the block's own cells.
  __device__ __forceinline__ PipelineStage(const Tile &tile, int stage, const Margins &margin)
      : tile(tile), mask(tile.boxOf(stage)) {
    if (How != Running::ForAll)
      mask = mask & tile.round(margin);
  }

  [[nodiscard]] __device__ __forceinline__ unsigned inside() const {
    return mask.in(tile.plane - Trail);
  }

  template <class Code> __device__ __forceinline__ void run(Code code) const {
    if (How == Running::ForThreadsInside && inside() == 0)
      return;
    LOOPLIFT_UNROLL
    for (int cell = 0; cell < Tile::count; ++cell)
      if (const bool isInside = (inside() >> cell & 1U) != 0;
          How != Running::ForCellsInside || isInside)
        code(Cell{cell, tile.z(Trail), tile.y(cell), tile.x(cell), isInside});
  }

private:
  const Tile &tile;
  CellMask mask;
};

/// The planes of a version that are in shared memory, from that byte on: `Count` of them, with the
/// ages from `FirstAge - 1` on. `Gap` cells lie round each, for the cells on the rim to read.
/// Only so many `Rows` at either end of a thread's cells are needed there.
template <int Count = 0, int FirstAge = 1, int Gap = 0, int Byte = 0, int Rows = 0>
struct SharedPlanes {
  static constexpr int count = Count, firstAge = FirstAge, gap = Gap, byte = Byte, rows = Rows;
};

/// Which of a block's own cells a version stores.
enum class Storing : std::uint8_t { Assigned, All };

/// In each turn, its plane of age 0 is `Trail` planes behind the tile's.
template <class Tile, class T, int Trail, int Ages, class Shared = SharedPlanes<>> class Version {
public:
  __device__ __forceinline__ explicit Version(const Tile &tile) : tile(tile) {
    LOOPLIFT_UNROLL
    for (int cell = 0; cell < Tile::count; ++cell) {
      LOOPLIFT_UNROLL
      for (int age = 0; age < Ages; ++age)
        values[age][cell] = T();
    }
  }

  /// As in `u(-1, 0, 0)`, or with two axes `u(-1, 0)`.
  template <int Age> struct Taps {
    const Version &version;
    int cell;

    __device__ __forceinline__ T operator()(int z, int y, int x) const {
      const int row = cell + y;
      return x == 0 && row >= 0 && row < Tile::count
                 ? version.values[Age - z][row]
                 : version.sharedPlane(Age - z)[(row * Tile::lanes) + x];
    }
    __device__ __forceinline__ T operator()(int z, int x) const { return (*this)(z, 0, x); }
  };

  template <class Cell>
  [[nodiscard]] __device__ __forceinline__ Taps<Cell::trail - Trail> round(const Cell &cell) const {
    return {*this, cell.number};
  }
  /// What a stage assigns.
  template <class Cell> __device__ __forceinline__ T &value(const Cell &cell) {
    return values[0][cell.number];
  }
  template <class Cell> __device__ __forceinline__ bool &isAssigned(const Cell &cell) {
    return assigned[cell.number];
  }

  /// Before its stage runs.
  __device__ __forceinline__ void age() {
    LOOPLIFT_UNROLL
    for (int cell = 0; cell < Tile::count; ++cell) {
      LOOPLIFT_UNROLL
      for (int age = Ages - 1; age > 0; --age)
        values[age][cell] = values[age - 1][cell];
      values[0][cell] = T();
      assigned[cell] = true;
    }
  }

  /// Afterwards, with the version before it if cells that were not assigned matter.
  template <class Stage, class... Prior>
  __device__ __forceinline__ void settle(const Stage &stage, const Prior &...prior) {
    LOOPLIFT_UNROLL
    for (int cell = 0; cell < Tile::count; ++cell) {
      assigned[cell] = assigned[cell] & ((stage.inside() >> cell & 1U) != 0);
      ((values[0][cell] = assigned[cell] ? values[0][cell] : prior.template at<Trail>(cell)), ...);
    }
    share();
  }

  template <Storing Which>
  __device__ __forceinline__ void store(int array, const CellMask &mask) const {
    const auto column = tile.template columnIn<T, false>(tile.table.stored[array], Trail);
    const unsigned cells = mask.in(tile.plane - Trail);
    LOOPLIFT_UNROLL
    for (int cell = 0; cell < Tile::count; ++cell) {
      T *const to = column[cell];
      const bool isOwn = (cells >> cell & 1U) != 0;
      if (Which == Storing::All && isOwn)
        storeAgain(*to, values[0][cell]);
      if (Which == Storing::Assigned && isOwn & assigned[cell])
        *to = values[0][cell];
    }
  }

  /// In the plane that trails by so much.
  template <int By> [[nodiscard]] __device__ __forceinline__ T at(int cell) const {
    return values[By - Trail][cell];
  }

protected:
  __device__ __forceinline__ void share() const {
    if constexpr (Shared::count > 0) {
      LOOPLIFT_UNROLL
      for (int cell = 0; cell < Tile::count; ++cell)
        if (cell < Shared::rows || cell >= Tile::count - Shared::rows)
          sharedPlane(Shared::firstAge - 1)[cell * Tile::lanes] =
              values[Shared::firstAge - 1][cell];
    }
  }

  const Tile &tile;
  /// With an initialiser, nvcc packs small cells into words.
  T values[Ages][Tile::count];

private:
  /// At the thread's first cell.
  [[nodiscard]] __device__ __forceinline__ Cells<T> sharedPlane(int age) const {
    constexpr unsigned count = greatest(Shared::count, 1);
    const int slot = static_cast<int>((tile.turn + (count + Shared::firstAge - 1 - age)) % count);
    return sharedMemory<T>() + ((Shared::byte / int{sizeof(T)}) + Shared::gap + tile.place +
                                (slot * (Tile::area + Shared::gap)));
  }

  bool assigned[Tile::count];
};

/// An array as it is in memory. It asks for each plane a turn ahead.
template <class Tile, class T, int Trail, int Ages, class Shared = SharedPlanes<>>
class InputVersion : public Version<Tile, T, Trail, Ages, Shared> {
public:
  __device__ __forceinline__ InputVersion(const Tile &tile, int array, const Margins &margin)
      : Version<Tile, T, Trail, Ages, Shared>(tile), planes(tile.table.loaded[array]),
        needed(tile.within(planes.box) & tile.round(margin)) {
    LOOPLIFT_UNROLL
    for (int cell = 0; cell < Tile::count; ++cell)
      arriving[cell] = T();
  }

  __device__ __forceinline__ void advance() {
    takeArriving();
    request(needed.in(nextPlane()));
    holdLoadsHere();
    this->share();
  }

  /// For an array that is needed only outside the box of a stage. Most threads have no such cell.
  __device__ __forceinline__ void advanceOutside(const CellMask &box) {
    takeArriving();
    if (const unsigned cells = needed.in(nextPlane()) & ~box.in(nextPlane()); cells != 0)
      request(cells);
  }

private:
  [[nodiscard]] __device__ __forceinline__ int nextPlane() const {
    return this->tile.plane + 1 - Trail;
  }

  __device__ __forceinline__ void takeArriving() {
    this->age();
    LOOPLIFT_UNROLL
    for (int cell = 0; cell < Tile::count; ++cell)
      this->values[0][cell] = arriving[cell];
  }

  __device__ __forceinline__ void request(unsigned cells) {
    const auto column = this->tile.template columnIn<const T, true>(planes, Trail - 1);
    LOOPLIFT_UNROLL
    for (int cell = 0; cell < Tile::count; ++cell) {
      const T *const from = column[cell];
      arriving[cell] = (cells >> cell & 1U) != 0 ? loadUnchecked(*from) : T();
    }
  }

  const Planes &planes;
  CellMask needed;
  T arriving[Tile::count];
};

} // namespace looplift

#endif
