// Gathers the strided numbers of a Fourier transform into a dense array, or scatters them back.
// Both back ends do that alike, one number at a time. nvcc compiles it too.
#ifndef LOOPLIFT_BACKEND_REGROUPING_H
#define LOOPLIFT_BACKEND_REGROUPING_H

#include "backend/rearranging.h"

namespace looplift::backend {

struct Regrouping {
  static constexpr int mostAxes = 6;

  char *reals;
  /// Null for an array of reals.
  char *imaginaries;
  char *dense;
  int realSize;
  bool gathers;
  /// The outermost first. Strides count reals.
  int axes;
  unsigned counts[mostAxes];
  std::int64_t strides[mostAxes];
  /// For the input of a transform to reals: its last length, and its first axis. Otherwise zero.
  unsigned realLength;
  int firstTransformed;

  [[nodiscard]] constexpr std::int64_t items() const {
    std::int64_t product = 1;
    for (int axis = 0; axis < axes; ++axis)
      product *= counts[axis];
    return product;
  }

  /// Along the axes from `reflected` on, the frequency is negated.
  [[nodiscard]] constexpr std::int64_t offsetOf(unsigned item, int reflected) const {
    std::int64_t offset = (item % counts[axes - 1]) * strides[axes - 1];
    item /= counts[axes - 1];
    for (int axis = axes - 2; axis >= 0; item /= counts[axis--]) {
      const unsigned index = item % counts[axis];
      offset += (axis >= reflected && index > 0 ? counts[axis] - index : index) * strides[axis];
    }
    return offset;
  }

  template <class Real> LOOPLIFT_ON_DEVICE void move(unsigned item) const {
    auto *real = reinterpret_cast<Real *>(reals);
    auto *imaginary = reinterpret_cast<Real *>(imaginaries);
    Real *own = reinterpret_cast<Real *>(dense) + (item * (imaginary != nullptr ? 2UL : 1UL));
    const std::int64_t at = offsetOf(item, axes);
    if (!gathers) {
      real[at] = own[0];
      if (imaginary != nullptr)
        imaginary[at] = own[1];
      return;
    }
    // The first and the middle column of a real array's spectrum are their own mirror images. FFTW
    // drops the part of them that is not so, as a derivative leaves one. cuFFT is undefined for it.
    const unsigned column = item % counts[axes - 1];
    if (realLength > 0 && (column == 0 || 2 * column == realLength)) {
      const std::int64_t image = offsetOf(item, firstTransformed);
      own[0] = (real[at] / 2) + (real[image] / 2);
      own[1] = image == at ? 0 : (imaginary[at] / 2) - (imaginary[image] / 2);
      return;
    }
    own[0] = real[at];
    if (imaginary != nullptr)
      own[1] = imaginary[at];
  }
};

} // namespace looplift::backend

#endif
