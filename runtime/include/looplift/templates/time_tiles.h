// Three time steps of a stencil in one pass over memory.
//   for (t...) { diffuse(v, u); swap(u, v); }
// A block marches along z through a tile of planes. When plane p of `from` arrives, it computes
// plane p - 1 of the first step, p - 2 of the second and p - 3 of the third, which goes to `to`.
// A thread keeps its column of cells in registers, and sees its neighbours' in shared memory.
// Tiles overlap, since each step spoils their rims. Cells outside the box keep the values that they
// have in the array that the step would have written.
//
// The second step's values are never stored, so the runtime makes a time tile only when it has seen
// the fourth step, which overwrites them: see launch/deferred.h.
#ifndef LOOPLIFT_TIME_TILES_H
#define LOOPLIFT_TIME_TILES_H

#include "looplift/templates/fields.h"

namespace looplift {

constexpr int timeTileLanes = 64;

/// What the runtime must know of a time tile's kernel.
struct TimeTileNeeds {
  Offset reach;
  int dimensions;
  int threads;
  /// Rows of `timeTileLanes` cells in a tile. With two dimensions they lie end to end.
  int rows;
  /// Planes by which each step trails the one before.
  int lag;
  unsigned sharedBytes;
};

/// How the box is cut. The kernel's first parameter.
struct TimeTiling {
  Volume box;
  Divisor tiles[mostAxes - 1];
  int planes;
};

/// A field, and the indices that its mirror has room for. The kernel's second and third parameters.
template <class T> struct Level {
  Field<T> field;
  int lowest;
  unsigned count;

  Level(const Array &array, const Field<T> &field)
      : field(field), lowest(static_cast<int>(array.room().first / std::int64_t{sizeof(T)})),
        count(static_cast<unsigned>(array.room().size() / sizeof(T))) {}

  /// No result depends on a cell outside the mirror, or on one that is not `needed`.
  __device__ __forceinline__ void load(unsigned index, T &into,
                                       [[maybe_unused]] bool needed) const {
    if (index - lowest < count) {
      LOOPLIFT_SPECULATE(field.cells + static_cast<int>(index), needed);
      into = field.cells[static_cast<int>(index)];
    }
  }
};

/// The blocks of a time tile, or none if it would be wrong or would not pay.
LOOPLIFT_LOCAL unsigned cutTimeTiles(const Launch &launch, const TiledBox &box,
                                     const TimeTileNeeds &needs, const CellBlock &from,
                                     const CellBlock &to, TimeTiling &tiling);

/// The stencil reaches X, Y and Z cells either way, and `Aslant` planes where it leaves its column.
template <class T, int Dimensions, int X, int Y, int Z, int Aslant> class TimeTile {
  static constexpr int steps = stepsOfTimeTile;
  static constexpr int cells = 32 / sizeof(T);
  static constexpr int lag = Z > Aslant ? Z : Aslant + 1;
  static constexpr int kept = (2 * lag) + 1;
  static constexpr int ring = lag + Aslant + 1;
  static constexpr int rows = (Dimensions == 3 ? 8 : 1) * cells;
  static constexpr int area = rows * timeTileLanes;
  /// Between planes, for the cells on the rim to read.
  static constexpr int margin = (Y * timeTileLanes) + X;

public:
  static constexpr int threads = area / cells;
  static constexpr int residentBlocks = 512 / threads;

  /// Before the launch of a single step, which the runtime may then hold back.
  template <class Kernel, class... Arguments>
  static void hint(Launch &launch, const BoxList &boxes, Kernel kernel, const Level<T> &from,
                   const Level<T> &to, const Arguments &...arguments) {
    constexpr unsigned sharedBytes = ((steps * ring * (area + margin)) + margin) * sizeof(T);
    if (!boxes.narrow(launch))
      return;
    const TiledBox &box = boxes[0];
    TimeTiling tiling{};
    if (const unsigned blocks =
            cutTimeTiles(launch, box, {{Z, Y, X}, Dimensions, threads, rows, lag, sharedBytes},
                         from.field.within(box), to.field.within(box), tiling))
      launch.hintTimeTile(kernel, {{blocks}, {threads}, true, sharedBytes}, tiling, from, to,
                          arguments...);
  }

  /// A thread's cells in one plane of one step.
  struct Column {
    int x0, y0, z0;
    /// A bit for each that lies in the box.
    unsigned inside;

    [[nodiscard]] __device__ int x(int cell) const {
      return x0 + (Dimensions == 3 ? 0 : cell * timeTileLanes);
    }
    [[nodiscard]] __device__ int y(int cell) const { return y0 + (Dimensions == 3 ? cell : 0); }
    [[nodiscard]] __device__ int z(int /*cell*/) const { return z0; }
    [[nodiscard]] __device__ bool has(int cell) const { return (inside >> cell & 1U) != 0; }

    /// Of an array that the steps only read.
    template <class U, Spacing Kind>
    [[nodiscard]] __device__ __forceinline__ auto around(const Field<U, Kind> &field) const {
      return subscripted([this, &field](int cell, Offset by) {
        return has(cell) ? field.cells[field.indexOf(z0 + by.z, y(cell) + by.y, x(cell) + by.x)]
                         : U();
      });
    }
  };

  /// `update(column, cell, before, after)` sets the cell of `after` from its neighbours in
  /// `before`.
  template <class Update>
  static __device__ __forceinline__ void run(const TimeTiling &tiling, const Level<T> &from,
                                             const Level<T> &to, Update update) {
    TimeTile tile(tiling);
    const int firstPlane = awaitEarlierKernels(tile.firstZ - (steps * Z));
    tile.fetch(from, to, firstPlane);
    for (int plane = firstPlane; plane <= tile.lastZ + (steps * lag); plane += kept) {
      LOOPLIFT_UNROLL
      for (int turn = 0; turn < kept; ++turn)
        tile.advance(from, to, plane + turn, update);
    }
  }

private:
  __device__ __forceinline__ explicit TimeTile(const TimeTiling &tiling)
      : box(tiling.box), lowZ(tiling.box.first[2]), highZ(tiling.box.last[2]),
        shared(sharedMemory<T>() + (margin + place(0))) {
    constexpr int width = (Dimensions == 3 ? timeTileLanes : area) - (2 * steps * X);
    constexpr int height = Dimensions == 3 ? rows - (2 * steps * Y) : 1;
    unsigned block = blockIdx.x;
    const int left = box.first[0] + (static_cast<int>(tiling.tiles[0].takeDigit(block)) * width);
    const int top = box.first[1] + (static_cast<int>(tiling.tiles[1].takeDigit(block)) * height);
    firstZ = lowZ + (static_cast<int>(block) * tiling.planes);
    lastZ = firstZ + tiling.planes - 1 < highZ ? firstZ + tiling.planes - 1 : highZ;
    mine = {left - (steps * X) + (place(0) % timeTileLanes),
            top - (steps * Y) + (place(0) / timeTileLanes), 0, 0};
    LOOPLIFT_UNROLL
    for (int cell = 0; cell < cells; ++cell) {
      const int x = mine.x(cell);
      const int y = mine.y(cell);
      if (x >= box.first[0] && x <= box.last[0] && y >= box.first[1] && y <= box.last[1])
        mine.inside |= 1U << cell;
      if (x >= left && x < left + width && y >= top && y < top + height)
        stored |= 1U << cell;
    }
    stored &= mine.inside;
  }

  /// Of a thread's cell within a plane of the tile.
  static __device__ int place(int cell) {
    const int thread = static_cast<int>(threadIdx.x);
    return (((thread / timeTileLanes * cells) + cell) * timeTileLanes) + (thread % timeTileLanes);
  }

  [[nodiscard]] __device__ __forceinline__ Column columnAt(int plane) const {
    return {mine.x0, mine.y0, plane, plane >= lowZ && plane <= highZ ? mine.inside : 0};
  }

  static __device__ __forceinline__ unsigned indexIn(const Level<T> &level, const Column &column,
                                                     int cell) {
    return level.field.indexOf(column.z0, column.y(cell), column.x(cell));
  }

  /// Of the box. The index of any other cell may wrap round into a row that another block stores.
  [[nodiscard]] __device__ __forceinline__ bool isWithinReach(const Column &column,
                                                              int cell) const {
    return column.x(cell) >= box.first[0] - X && column.x(cell) <= box.last[0] + X &&
           column.y(cell) >= box.first[1] - Y && column.y(cell) <= box.last[1] + Y &&
           column.z0 >= lowZ - Z && column.z0 <= highZ + Z;
  }

  /// Asks for what the turn of that plane needs, a turn ahead.
  __device__ __forceinline__ void fetch(const Level<T> &from, const Level<T> &to, int plane) {
    LOOPLIFT_UNROLL
    for (int cell = 0; cell < cells; ++cell)
      from.load(indexIn(from, columnAt(plane), cell), arriving[cell],
                isWithinReach(columnAt(plane), cell));
    const Column first = columnAt(plane - lag);
    if (first.inside == (1U << cells) - 1)
      return;
    LOOPLIFT_UNROLL
    for (int cell = 0; cell < cells; ++cell)
      if (!first.has(cell))
        to.load(indexIn(to, first, cell), wall[cell], isWithinReach(first, cell));
  }

  /// Where the plane that a step finished `age` turns ago is.
  [[nodiscard]] __device__ __forceinline__ Cells<T> planeOf(int step, int age) const {
    return shared +
           (((step * ring) + (slot < age ? slot - age + ring : slot - age)) * (area + margin));
  }

  __device__ __forceinline__ void keep(int step, const T (&plane)[cells]) {
    LOOPLIFT_UNROLL
    for (int cell = 0; cell < cells; ++cell) {
      LOOPLIFT_UNROLL
      for (int age = kept - 1; age > 0; --age)
        values[step][age][cell] = values[step][age - 1][cell];
      values[step][0][cell] = plane[cell];
      planeOf(step, 0)[cell * timeTileLanes] = plane[cell];
    }
  }

  /// Sets the cells of `plane` that lie in the box to what follows from that step.
  template <class Update>
  __device__ __forceinline__ void compute(int step, const Column &column, T (&plane)[cells],
                                          Update update) const {
    // With `step` by reference, nvcc hoists less, and three dimensions take 7% longer.
    const auto before = [this, step](int cell, Offset by) {
      const int row = cell + by.y;
      return by.x == 0 && row >= 0 && row < cells
                 ? values[step][lag - by.z][row]
                 : planeOf(step, lag - by.z)[(row * timeTileLanes) + by.x];
    };
    LOOPLIFT_UNROLL
    for (int cell = 0; cell < cells; ++cell) {
      T value;
      update(column, cell, subscripted(before),
             subscripted([&](int, Offset) -> T & { return value; }));
      plane[cell] = column.has(cell) || step == steps - 1 ? value : plane[cell];
    }
  }

  template <class Update>
  __device__ __forceinline__ void advance(const Level<T> &from, const Level<T> &to, int plane,
                                          Update update) {
    T next[cells];
    LOOPLIFT_UNROLL
    for (int cell = 0; cell < cells; ++cell)
      next[cell] = wall[cell];
    keep(0, arriving);
    fetch(from, to, plane + 1);
    compute(0, columnAt(plane - lag), next, update);
    keep(1, next);
    LOOPLIFT_UNROLL
    for (int cell = 0; cell < cells; ++cell)
      next[cell] = values[0][2 * lag][cell];
    compute(1, columnAt(plane - (2 * lag)), next, update);
    keep(2, next);
    const Column last = columnAt(plane - (3 * lag));
    if (last.z0 >= firstZ && last.z0 <= lastZ) {
      compute(2, last, next, update);
      LOOPLIFT_UNROLL
      for (int cell = 0; cell < cells; ++cell)
        if ((stored >> cell & 1U) != 0)
          to.field.cells[static_cast<int>(indexIn(to, last, cell))] = next[cell];
    }
    slot = slot + 1 == ring ? 0 : slot + 1;
    __syncthreads();
  }

  const Volume &box;
  int lowZ, highZ;
  /// At the thread's first cell.
  Cells<T> shared;
  /// The planes that the block stores, and a bit for each of the thread's cells that it does.
  int firstZ = 0, lastZ = 0;
  unsigned stored = 0;
  Column mine{};
  int slot = 0;
  T arriving[cells] = {};
  T wall[cells] = {};
  /// Before each step, the latest plane first.
  T values[steps][kept][cells] = {};
};

} // namespace looplift

#endif
