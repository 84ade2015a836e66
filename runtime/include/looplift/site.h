// The one header of a generated kernel file, and the small functions that its launch code uses.
#ifndef LOOPLIFT_SITE_H
#define LOOPLIFT_SITE_H

#include "looplift/device/arithmetic.h"
#include "looplift/device/complex_functions.h"
#include "looplift/device/flushing.h"
#include "looplift/device/glibc.h"
#include "looplift/device/loop_limits.h"
#include "looplift/device/skip_ahead.h"
#include "looplift/device/view.h"
#include "looplift/launch/draws.h"
#include "looplift/launch/host_libm.h"
#include "looplift/launch/launch.h"
#include "looplift/launch/sample.h"
#include "looplift/launch/scalars.h"
#include "looplift/launch/scratch.h"
#include "looplift/launch/trace.h"
#include "looplift/templates/boxes.h"
#include "looplift/templates/dictionary.h"
#include "looplift/templates/owners.h"
#include "looplift/templates/pipelines.h"
#include "looplift/templates/products.h"
#include "looplift/templates/replay.h"
#include "looplift/templates/rows.h"
#include "looplift/templates/scan.h"
#include "looplift/templates/scatter.h"
#include "looplift/templates/struct_of_arrays.h"
#include "looplift/templates/sum_segments.h"
#include "looplift/templates/sum_tiles.h"
#include "looplift/templates/teams.h"
#include "looplift/templates/tiles.h"

/// For long launch code that seldom runs, and would take the compiler longer than all the kernels.
#ifdef __clang__
#define LOOPLIFT_RARE __attribute__((optnone, noinline))
#else
#define LOOPLIFT_RARE __attribute__((optimize("O0"), noinline))
#endif

namespace looplift {

// Launch code, and the strides of a kernel, may have a division that the program never reaches.
template <class T> __host__ __device__ constexpr T quotient(T dividend, T divisor) {
  if (T(-1) < T(0) && divisor == T(-1))
    return static_cast<T>(-static_cast<std::uint64_t>(dividend));
  return divisor == 0 ? 0 : dividend / divisor;
}
template <class T> __host__ __device__ constexpr T modulo(T dividend, T divisor) {
  return divisor == 0 || (T(-1) < T(0) && divisor == T(-1)) ? 0 : dividend % divisor;
}

/// Likewise for a look-up, which takes the first entry for a subscript that is out of range.
template <class T, std::size_t Count>
__host__ __device__ constexpr T &entryOf(T (&table)[Count], std::size_t at) {
  return table[at < Count ? at : 0];
}

// NOLINTNEXTLINE(performance-no-int-to-ptr): the user's pointers are computed as numbers.
inline void *pointer(Address address) { return reinterpret_cast<void *>(address); }
inline Address addressOf(const void *place) { return reinterpret_cast<Address>(place); }

template <class T> T valueAt(const void *place) {
  T value;
  __builtin_memcpy(&value, place, sizeof value);
  return value;
}

/// The value of a variable that the site may assign.
template <class T> T beforeStore(Launch &launch, void *place) {
  launch.willStore(place, sizeof(T));
  return valueAt<T>(place);
}

/// The same for a scalar behind a pointer. Where that leads nowhere, the site never assigns it.
template <class T> T beforeStoreThrough(Launch &launch, Address address) {
  return launch.isReadable(pointer(address), sizeof(T)) ? beforeStore<T>(launch, pointer(address))
                                                        : T();
}

/// A value's bits, for a key.
template <class T> std::int64_t keyOf(T value) {
  std::int64_t key = 0;
  __builtin_memcpy(&key, &value, sizeof value);
  return key;
}

/// Static in the launch code: the values that some of its work depended on last time.
template <int Count> class LastKey {
public:
  bool changesTo(const std::int64_t (&key)[Count]) {
    const bool same = isSet && __builtin_memcmp(last, key, sizeof last) == 0;
    __builtin_memcpy(last, key, sizeof last);
    isSet = true;
    return !same;
  }

private:
  std::int64_t last[Count] = {};
  bool isSet = false;
};

} // namespace looplift

#endif
