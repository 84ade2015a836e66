// The integer at which a loop stops whose counter is compared with a floating-point number.
//   for (i = 0; i <= 2.5; i++)       for (i = 0; i < limitOfLessEqual<int>(2.5); i++)
// The counter is rounded as in the comparison itself, which matters past 2^24 for a float. A NaN
// gives a limit behind every start, and a number that no counter reaches the furthest one.
#ifndef LOOPLIFT_LOOP_LIMITS_H
#define LOOPLIFT_LOOP_LIMITS_H

#include "looplift/device/device.h"

#include <cstdint>

namespace looplift {
namespace detail {

/// The first counter, going by `Step`, that is past the bound, or at it unless `Inclusive`.
template <class Counter, int Step, bool Inclusive, class Real>
__host__ __device__ Counter limitOf(Real bound) {
  // Distances between 64-bit limits must not overflow.
  constexpr std::int64_t highest = sizeof(Counter) == 4 ? INT32_MAX : INT64_MAX / 4;
  constexpr std::int64_t lowest = -highest - 1;
  constexpr Real exact = 1 << 23;
  // These count along the loop's direction.
  std::int64_t first = Step > 0 ? lowest : -highest;
  std::int64_t last = Step > 0 ? highest : -lowest;
  if (bound > -exact && bound < exact) {
    first = Step * static_cast<std::int64_t>(bound);
    last = first + 1;
  }
  while (first < last) {
    const std::int64_t middle = first + ((last - first) / 2);
    const auto counter = static_cast<Real>(Step * middle);
    if ((Step > 0 ? counter < bound : counter > bound) || (Inclusive && counter == bound))
      first = middle + 1;
    else
      last = middle;
  }
  return static_cast<Counter>(Step * first);
}

} // namespace detail

template <class Counter, class Real> __host__ __device__ Counter limitOfLess(Real bound) {
  return detail::limitOf<Counter, 1, false>(bound);
}
template <class Counter, class Real> __host__ __device__ Counter limitOfLessEqual(Real bound) {
  return detail::limitOf<Counter, 1, true>(bound);
}
template <class Counter, class Real> __host__ __device__ Counter limitOfGreater(Real bound) {
  return detail::limitOf<Counter, -1, false>(bound);
}
template <class Counter, class Real> __host__ __device__ Counter limitOfGreaterEqual(Real bound) {
  return detail::limitOf<Counter, -1, true>(bound);
}

} // namespace looplift

#endif
