// An array as a stencil sees it: one cell for each point of a box, a constant distance apart.
//   u[i][j][k] and u[(i * n + j) * n + k]       both  cells[origin + i * z + j * y + k * x]
// The outermost of two or three axes is z, and the innermost is x.
#ifndef LOOPLIFT_FIELDS_H
#define LOOPLIFT_FIELDS_H

#include "looplift/device/arithmetic.h"
#include "looplift/launch/launch.h"
#include "looplift/templates/boxes.h"

namespace looplift {

/// The distance between a field's cells along x.
enum class Spacing : std::uint8_t { Constant, Dense, Strided };

template <class T, Spacing Kind = Spacing::Dense> struct Field {
  Cells<T> cells;
  int origin, x, y, z;

  /// Terms may wrap on the way to an index that does not.
  [[nodiscard]] __host__ __device__ int indexOf(int atZ, int atY, int atX) const {
    const auto term = [](unsigned counter, unsigned stride) { return counter * stride; };
    return static_cast<int>(origin + term(atZ, z) + term(atY, y) + term(atX, strideAlongX()));
  }
  [[nodiscard]] __host__ __device__ int strideAlongX() const {
    return Kind == Spacing::Strided ? x : Kind == Spacing::Dense ? 1 : 0;
  }
  /// Whether each `count` cells along x, from a multiple of that, can be loaded as one.
  [[nodiscard, gnu::always_inline]] bool loadsBy(int count) const {
    return ((detail::deviceAddress(cells + origin) / sizeof(T) | y | z) & (count - 1)) == 0;
  }
  [[nodiscard, gnu::always_inline]] CellBlock within(const TiledBox &box) const {
    const Volume &all = box.volume;
    constexpr std::int64_t size = sizeof(T);
    return {detail::deviceAddress(cells + indexOf(all.first[2], all.first[1], all.first[0])),
            size,
            {all.count(0), all.count(1), all.count(2)},
            {strideAlongX() * size, y * size, z * size}};
  }
};

/// Of an Array or a Scratch, once the launch is bound.
template <class T, Spacing Kind = Spacing::Dense, class Source>
[[gnu::always_inline]] inline Field<T, Kind>
fieldOf(const Source &array, std::int64_t origin, std::int64_t x, std::int64_t y, std::int64_t z) {
  return {array, static_cast<int>(origin), static_cast<int>(x), static_cast<int>(y),
          static_cast<int>(z)};
}

/// Launch::willOverwrite(), for the field's cells in the only box.
template <class T>
void hintOverwrite(Launch &launch, const BoxList &boxes, const Array &array,
                   const Field<T> &field) {
  if (boxes.narrow(launch))
    launch.willOverwrite(array, field.within(boxes[0]));
}

/// Likewise for Launch::hintCopy().
template <class T>
void hintCopy(Launch &launch, const BoxList &boxes, const Array &to, const Field<T> &toField,
              const Array &from, const Field<T> &fromField) {
  if (boxes.narrow(launch))
    launch.hintCopy(to, toField.within(boxes[0]), from, fromField.within(boxes[0]));
}

namespace detail {
template <int Bytes> struct Unsigned;
template <> struct Unsigned<1> {
  using Type = std::uint8_t;
};
template <> struct Unsigned<2> {
  using Type = std::uint16_t;
};
template <> struct Unsigned<4> {
  using Type = std::uint32_t;
};
template <> struct Unsigned<8> {
  using Type = std::uint64_t;
};
template <> struct Unsigned<16> {
  using Type = unsigned __int128;
};
// NOLINTNEXTLINE(readability-redundant-typename): kernels are C++17.
template <int Bytes> using UnsignedOf = typename Unsigned<Bytes>::Type;
} // namespace detail

/// One of `Width` aligned cells. They are read as one integer, since nvcc would take a struct apart
/// and load each member by itself.
template <int Width, class T, class Pointer>
__device__ __forceinline__ T laneOf(Pointer first, int lane) {
  using All = detail::UnsignedOf<Width * sizeof(T)>;
  using One = detail::UnsignedOf<sizeof(T)>;
  return bitCast<T>(static_cast<One>(*cellsAs<All>(first) >> (8 * sizeof(T) * lane)));
}

/// From a cell to its neighbour.
struct Offset {
  int z = 0, y = 0, x = 0;
};

/// A loop's counter in one cell of a tile. As a subscript it also says which cell that is, and how
/// far from it to go, both of which the compiler knows once it has unrolled the cells.
template <int Along> struct Counter {
  int value;
  int cell;
  int offset;

  __device__ __forceinline__ Counter operator+(int by) const {
    return {value + by, cell, offset + by};
  }
  __device__ __forceinline__ Counter operator-(int by) const { return *this + -by; }
};

template <class Tile>
__device__ __forceinline__ Counter<alongX> counterX(const Tile &tile, int cell) {
  return {tile.x(cell), cell, 0};
}

template <class Tile>
__device__ __forceinline__ Counter<alongY> counterY(const Tile &tile, int cell) {
  return {tile.y(cell), cell, 0};
}

template <class Tile>
__device__ __forceinline__ Counter<alongZ> counterZ(const Tile &tile, int cell) {
  return {tile.z(cell), cell, 0};
}

/// Lets `u(i - 1, j)` stand for `cells(cell, offset)`. A field needs only the counters that move
/// it. Passed by value, they become constants too late for nvcc.
template <class Relative> struct Subscripted {
  Relative cells;

  template <int... Along>
  __device__ __forceinline__ decltype(auto) operator()(const Counter<Along> &...at) {
    return cells((0 | ... | at.cell), offsetOf(at...));
  }

  template <int... Along>
  __device__ __forceinline__ decltype(auto) operator()(const Counter<Along> &...at) const {
    return cells((0 | ... | at.cell), offsetOf(at...));
  }

  __device__ __forceinline__ void store() const { cells.store(); }

private:
  template <int... Along>
  static __device__ __forceinline__ Offset offsetOf(const Counter<Along> &...at) {
    return {(0 + ... + (Along == alongZ ? at.offset : 0)),
            (0 + ... + (Along == alongY ? at.offset : 0)),
            (0 + ... + (Along == alongX ? at.offset : 0))};
  }
};

template <class Relative>
__device__ __forceinline__ Subscripted<Relative> subscripted(Relative cells) {
  return {cells};
}

} // namespace looplift

#endif
