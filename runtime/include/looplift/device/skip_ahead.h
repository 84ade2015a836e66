// The state of a linear congruential generator after any number of steps, by repeated squaring.
#ifndef LOOPLIFT_SKIP_AHEAD_H
#define LOOPLIFT_SKIP_AHEAD_H

#include "looplift/device/device.h"

#include <cstdint>

namespace looplift {

/// A step is `(factor * state + addend) % modulus`. The modulus is 0 for 2^64; or else it is below
/// 2^32, and the other three are below it.
__host__ __device__ inline std::uint64_t skipAhead(std::uint64_t state, std::uint64_t factor,
                                                   std::uint64_t addend, std::uint64_t steps,
                                                   std::uint64_t modulus) {
  const auto reduced = [modulus](std::uint64_t value) {
    return modulus == 0 ? value : value % modulus;
  };
  for (; steps != 0; steps /= 2) {
    if (steps % 2 != 0)
      state = reduced((factor * state) + addend);
    addend = reduced((factor * addend) + addend);
    factor = reduced(factor * factor);
  }
  return state;
}

} // namespace looplift

#endif
