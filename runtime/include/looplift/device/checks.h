// How threads report a test that has failed, and learn that they need not run.
//   if (!(rho[i] > 0)) { checks.fail(); goto done; }        was assert(rho[i] > 0)
// Launch::confirm() waits for the answer.
#ifndef LOOPLIFT_DEVICE_CHECKS_H
#define LOOPLIFT_DEVICE_CHECKS_H

#include "looplift/device/device.h"

namespace looplift {

namespace detail {

#ifdef LOOPLIFT_DEVICE_CUDA_H

__device__ __forceinline__ std::int64_t watch(const std::int64_t *cell, bool anew) {
  return anew ? *static_cast<const volatile std::int64_t *>(cell) : __ldca(cell);
}
__device__ __forceinline__ void raise(std::int64_t *cell, std::int64_t value, int *flag) {
  atomicMax(reinterpret_cast<long long *>(cell), static_cast<long long>(value));
  *flag = 1;
}

#else

inline std::int64_t watch(const std::int64_t *cell, bool /*anew*/) {
  emulator::setOrdering(emulator::Ordering::Unchecked);
  const std::int64_t value = *cell;
  emulator::setOrdering(emulator::Ordering::Plain);
  return value;
}
inline void raise(std::int64_t *cell, std::int64_t value, int *flag) {
  emulator::setOrdering(emulator::Ordering::Unchecked);
  *cell = greatest(*cell, value);
  *flag = 1;
  emulator::setOrdering(emulator::Ordering::Plain);
}

#endif

} // namespace detail

struct Checks {
  static constexpr int marks = 32;
  /// The mark of a claim: see owners.h. Those after it are of capacities.
  static constexpr int clash = 1;

  /// In host memory: one for each mark, and then one for a match.
  int *flags;
  /// How far the horizon lies below INT64_MAX. Zero between launches.
  std::int64_t *cut;
  /// The kernels are so long that each thread should look for the latest horizon, and not a cached
  /// one.
  bool isLong;

  /// The mark tells the runtime what kind of test it was.
  __device__ void fail(int mark = 0) const { detail::raise(cut, INT64_MAX, flags + mark); }
  [[nodiscard]] __device__ bool failed() const { return detail::watch(cut, true) == INT64_MAX; }

  /// A search has a match in that iteration of its outermost loop.
  __device__ void match(std::int64_t iteration) const {
    if (const std::int64_t mine = INT64_MAX - iteration - 1; detail::watch(cut, true) < mine)
      detail::raise(cut, mine, flags + marks);
  }
  /// The iterations of the outermost loop from this one on need not run. Zero if an earlier kernel
  /// has failed.
  [[nodiscard]] __device__ std::int64_t horizon() const {
    return INT64_MAX - detail::watch(cut, isLong);
  }
};

} // namespace looplift

#endif
