// The strides of an array whose rows may be packed, each in no more room than it needs.
//   view<Index>(a_cells, a_s0, a_s1, 1)
// In a dense mirror that is plain arithmetic. In a packed one the products count rows, and adding
// the column looks up where that row starts. Kernels with 32-bit indices never meet a packed
// mirror.
#ifndef LOOPLIFT_STRIDES_H
#define LOOPLIFT_STRIDES_H

#include "looplift/device/device.h"

namespace looplift {

/// What Array::step() gives to a Stride.
struct RowStep {
  std::int64_t size;
  /// Of a table on the device, with each row's byte offset from the base. 0 in a dense mirror.
  Address starts;

  operator int() const { return static_cast<int>(size); }
};

/// A stride, a multiple of one, or a sum of those.
template <class Cell> struct RowOffset {
  std::int64_t size;
  Address starts;

  __host__ __device__ RowOffset(RowStep step) : size(step.size), starts(step.starts) {}

  friend __device__ __forceinline__ RowOffset operator*(std::int64_t index, RowOffset stride) {
    return RowStep{index * stride.size, stride.starts};
  }
  friend __device__ __forceinline__ RowOffset operator+(RowOffset a, RowOffset b) {
    return RowStep{a.size + b.size, a.starts};
  }
  friend __device__ __forceinline__ std::int64_t operator+(RowOffset row, std::int64_t column) {
    if (row.starts == 0)
      return row.size + column;
    const Address start = row.starts + (row.size * sizeof(std::int64_t));
    return (*reinterpret_cast<const std::int64_t *>(start) / std::int64_t{sizeof(Cell)}) + column;
  }
};

namespace detail {
template <class Index, class Cell> struct StrideOf {
  using Type = RowOffset<Cell>;
};
template <class Cell> struct StrideOf<int, Cell> {
  using Type = int;
};
} // namespace detail

template <class Index, class Cell>
using Stride =
    typename detail::StrideOf<Index, Cell>::Type; // NOLINT(readability-redundant-typename)

} // namespace looplift

#endif
