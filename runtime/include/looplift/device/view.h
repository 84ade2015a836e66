// Gives a kernel's array its subscripts.
//   const auto u = view<Index>(u_cells, Index(n) * n, n, 1);
//   u(i - 1, j, k)                   u_cells[(i - 1) * n * n + j * n + k]
// Strides that are constants stay constants, since all of this is inlined.
#ifndef LOOPLIFT_DEVICE_VIEW_H
#define LOOPLIFT_DEVICE_VIEW_H

#include "looplift/device/device.h"

namespace looplift {

template <class Pointer, class Locate> struct ArrayView {
  Pointer cells;
  /// From subscripts to a place among the cells.
  Locate index;

  template <class... Subscripts>
  __device__ __forceinline__ auto &operator()(Subscripts... subscripts) const {
    return cells[index(subscripts...)];
  }

  template <class Place> __device__ __forceinline__ auto &operator[](Place place) const {
    return cells[place];
  }
};

template <class Pointer, class Locate>
__device__ __forceinline__ ArrayView<Pointer, Locate> viewBy(Pointer cells, Locate index) {
  return {cells, index};
}

template <class Index, class Pointer, class... Strides>
__device__ __forceinline__ auto view(Pointer cells, Strides... strides) {
  return viewBy(cells, [=](auto... subscripts) { return (... + (Index(subscripts) * strides)); });
}

/// A member of an array of structs. The last subscript counts bytes.
template <class U, class Pointer, class Locate, class... Subscripts>
__device__ __forceinline__ auto &at(const ArrayView<Pointer, Locate> &bytes,
                                    Subscripts... subscripts) {
  return at<U>(bytes.cells, bytes.index(subscripts...));
}

} // namespace looplift

#endif
