// Several cells a thread, as straight-line code: `Depth` planes of `Width` cells along x.
//
//   const Tile<4, 2> tile(tiles.corner());
//   const auto u = tile.around(u_field);
//   auto v = tile.own(v_field);
//   LOOPLIFT_UNROLL for (int cell = 0; cell < tile.cells; ++cell) {
//     const auto i = counterZ(tile, cell);
//     const auto j = counterX(tile, cell);
//     v(i, j) = u(i, j - 1) + u(i, j + 1);
//   }
//   v.store();
//
// Nothing is stored until all is loaded, so the compiler loads each aligned vector once. Cells of a
// tile that lie outside the box are computed from whatever is there, and not stored. They reach
// less than two vectors beyond a mirror's cells, into its margin.
#ifndef LOOPLIFT_TILES_H
#define LOOPLIFT_TILES_H

#include "looplift/templates/fields.h"

namespace looplift {

constexpr int tileThreadBits = 7;
constexpr unsigned tileThreads = 1U << tileThreadBits;

/// For one box.
struct TileShape {
  int body;
  int width;
  int depth;
};

/// A thread's box, and which of its tiles the thread has.
struct Corner {
  int body;
  Volume box;
  int startX;
  int ahead;
  int tile[mostAxes];
};

struct TileEntry {
  Volume box;
  /// Where the first tile starts: aligned, and so perhaps before the box.
  int startX;
  /// Planes from a tile to the one that is about to start. Zero for a box that the cache holds.
  int ahead;
  Divisor blocks[mostAxes - 1]; ///< Along x and y.
  unsigned char bits[mostAxes]; ///< Of the threads of a block along each axis.
  unsigned char body;
};

/// The kernel's parameter.
template <int Capacity> struct TileTable {
  unsigned firstBlock[Capacity];
  TileEntry entries[Capacity];

  /// Also waits for earlier kernels, once the index arithmetic is done.
  [[nodiscard]] __device__ __forceinline__ Corner corner() const {
    const int at = detail::boxOfBlock(firstBlock);
    const TileEntry &entry = entries[at];
    Corner mine{entry.body, entry.box, entry.startX, entry.ahead, {}};
    unsigned block = blockIdx.x - firstBlock[at];
    unsigned thread = threadIdx.x;
    for (int axis = 0; axis < mostAxes; ++axis) {
      const unsigned within = axis + 1 < mostAxes ? entry.blocks[axis].takeDigit(block) : block;
      mine.tile[axis] = (within << entry.bits[axis]) + (thread & ((1U << entry.bits[axis]) - 1));
      thread >>= entry.bits[axis];
    }
    mine.tile[0] = awaitEarlierKernels(mine.tile[0]);
    return mine;
  }
};

template <int Width, int Depth> class Tile {
public:
  static constexpr int cells = Width * Depth;

  /// The last tile along z steps back into the box, and leaves the overlap to its neighbour.
  __device__ __forceinline__ explicit Tile(const Corner &corner)
      : box(corner.box), ahead(corner.ahead), x0(corner.startX + (corner.tile[0] * Width)),
        y0(box.first[1] + corner.tile[1]), ownZ(box.first[2] + (corner.tile[2] * Depth)),
        z0(ownZ + Depth - 1 > box.last[2] ? box.last[2] - Depth + 1 : ownZ) {}

  [[nodiscard]] __device__ bool idle() const {
    return x0 + Width <= box.first[0] || x0 > box.last[0] || y0 > box.last[1] || ownZ > box.last[2];
  }
  [[nodiscard]] __device__ int x(int cell) const { return x0 + (cell % Width); }
  [[nodiscard]] __device__ int y(int /*cell*/) const { return y0; }
  [[nodiscard]] __device__ int z(int cell) const { return z0 + (cell / Width); }

  template <class T> struct alignas(Width * sizeof(T)) Vector {
    T lanes[Width];
  };

  /// A field's cells in and round the tile.
  template <class T, Spacing Kind> struct Around {
    Cells<T> first;
    Field<T, Kind> field;
    /// The box's ends along x, from the tile's first cell.
    int low, high;
    /// Cells before this one are the neighbour's.
    int firstOwn;

    [[nodiscard]] __device__ __forceinline__ Cells<T> at(int cell, Offset by) const {
      return first + ((((cell / Width) + by.z) * field.z) + (by.y * field.y)) +
             (((cell % Width) + by.x) * field.strideAlongX());
    }
    __device__ __forceinline__ T operator()(int cell, Offset by) const {
      // A cell outside the box may be a long stride outside the mirror.
      if (Kind == Spacing::Strided && (cell % Width < low || cell % Width > high))
        return T();
      LOOPLIFT_SPECULATE(at(cell, by),
                         cell >= firstOwn && cell % Width >= low && cell % Width <= high);
      if (Kind != Spacing::Dense)
        return *at(cell, by);
      const int lane = (cell + by.x) & (Width - 1);
      return laneOf<Width, T>(at(cell, {by.z, by.y, by.x - lane}), lane);
    }
  };

  /// A written field's cells, in registers.
  template <class T, Spacing Kind> struct Own {
    const Tile &tile;
    Around<T, Kind> memory;
    Offset by;
    T values[cells];

    __device__ __forceinline__ T &operator()(int cell, Offset /*by*/) { return values[cell]; }
    __device__ __forceinline__ void store() const { tile.store(memory, by, values); }
  };

  template <class T, Spacing Kind>
  [[nodiscard]] __device__ __forceinline__ Subscripted<Around<T, Kind>>
  around(const Field<T, Kind> &field) const {
    return {{field.cells + field.indexOf(z0, y0, x0), field, box.first[0] - x0, box.last[0] - x0,
             (ownZ - z0) * Width}};
  }
  /// For a kernel with so many registers that too few threads wait for memory at once.
  template <class... T>
  __device__ __forceinline__ void fetchAhead(const Field<T> &...fields) const {
    if (ahead == 0)
      return;
    LOOPLIFT_UNROLL
    for (int plane = 0; plane < Depth; ++plane)
      (prefetch(fields.cells + fields.indexOf(z0 + plane + ahead, y0, x0)), ...);
  }
  /// The compiler drops the loads of cells that are assigned before they are read.
  template <class T, Spacing Kind>
  [[nodiscard]] __device__ __forceinline__ Subscripted<Own<T, Kind>>
  own(const Field<T, Kind> &field, Offset by = {}) const {
    Subscripted<Own<T, Kind>> mine{{*this, around(field).cells, by, {}}};
    LOOPLIFT_UNROLL
    for (int cell = 0; cell < cells; ++cell)
      mine.cells.values[cell] = mine.cells.memory(cell, by);
    return mine;
  }

private:
  template <class T, Spacing Kind>
  __device__ __forceinline__ void store(const Around<T, Kind> &to, Offset by,
                                        const T (&values)[cells]) const {
    const bool whole = Kind == Spacing::Dense && by.x % Width == 0 && x0 >= box.first[0] &&
                       x0 + Width - 1 <= box.last[0];
    LOOPLIFT_UNROLL
    for (int first = 0; first < cells; first += Width) {
      const bool mine = first + Width == cells || z(first) >= ownZ;
      Vector<T> vector;
      LOOPLIFT_UNROLL
      for (int cell = first; cell < first + Width; ++cell) {
        vector.lanes[cell - first] = values[cell];
        if (mine && !whole && x(cell) >= box.first[0] && x(cell) <= box.last[0])
          *to.at(cell, by) = values[cell];
      }
      if (mine && whole)
        *cellsAs<Vector<T>>(to.at(first, by)) = vector;
    }
  }

  Volume box;
  int ahead;
  int x0, y0, ownZ, z0;
};

/// The part of Tiles that does not depend on the number of boxes.
class LOOPLIFT_LOCAL TileList {
public:
  [[nodiscard]] Grid grid() const { return {{blockCount}, {tileThreads}}; }
  /// Whether the kernel of this batch is to run the launch of `next` too, which then has no batch.
  bool carries(const Launch &launch, const BoxList &boxes, BoxList &next) const;

protected:
  bool arrange(const Launch &launch, const BoxList &boxes, const TileShape *shapes, int capacity,
               unsigned *firstBlock, TileEntry *entries);

private:
  std::uint64_t arranged = 0;
  unsigned blockCount = 0;
  bool usable = false;
};

/// Static, like Boxes.
template <int Capacity> class Tiles : public TileList {
public:
  /// Cuts the current batch, with a shape for each box. False if it is too small to gain.
  bool arrange(const Launch &launch, const BoxList &boxes,
               std::initializer_list<TileShape> shapes) {
    return TileList::arrange(launch, boxes, shapes.begin(), Capacity, table.firstBlock,
                             table.entries);
  }

  TileTable<Capacity> table{};
};

} // namespace looplift

#endif
