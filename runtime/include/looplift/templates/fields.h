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
    return static_cast<int>(origin + term(atZ, z) + term(atY, y) + term(atX, alongX()));
  }
  [[nodiscard]] __host__ __device__ int alongX() const {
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
            {alongX() * size, y * size, z * size}};
  }
};

template <class T, Spacing Kind = Spacing::Dense>
[[gnu::always_inline]] inline Field<T, Kind>
fieldOf(const Array &array, std::int64_t origin, std::int64_t x, std::int64_t y, std::int64_t z) {
  return {array.base<T>(), static_cast<int>(origin), static_cast<int>(x), static_cast<int>(y),
          static_cast<int>(z)};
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

/// From a cell to its neighbour, outermost axis first: {1}, {1, 0} or {1, 0, 0}.
struct Offset {
  int z = 0, y = 0, x = 0;

  constexpr Offset() = default;
  __host__ __device__ constexpr Offset(int x) : x(x) {}
  __host__ __device__ constexpr Offset(int z, int x) : z(z), x(x) {}
  __host__ __device__ constexpr Offset(int z, int y, int x) : z(z), y(y), x(x) {}
};

} // namespace looplift

#endif
