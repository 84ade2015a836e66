// Replaces each cell of a scratch array by the join of the cells before it, between two kernels.
//   if (keep[i]) out[n++] = in[i];
// One kernel stores what each iteration adds to `n`, and the next finds there what all earlier ones
// have added.
#ifndef LOOPLIFT_SCAN_H
#define LOOPLIFT_SCAN_H

#include "looplift/launch/join.h"
#include "looplift/launch/launch.h"

namespace looplift {

/// Made before the launch is bound.
class LOOPLIFT_LOCAL Scan {
public:
  Scan(Launch &launch, std::int64_t count);

  /// The first cell becomes the identity. T has 32 or 64 bits.
  template <class T> void run(Cells<T> values, Join join, detail::Given<T> identity) const {
    std::uint64_t bits = 0;
    __builtin_memcpy(&bits, &identity, sizeof identity);
    const Numbers numbers = static_cast<T>(0.5) != 0                 ? Numbers::Real
                            : static_cast<T>(-1) < static_cast<T>(1) ? Numbers::Signed
                                                                     : Numbers::Unsigned;
    run(detail::deviceAddress(values), {join, numbers, sizeof(T), bits});
  }

  void run(Address values, const Joining &joining) const;

private:
  std::int64_t count;
  char *room = nullptr;
};

/// The same for sums within classes, as in `rank[i] = taken[class_of[i]]++`.
class LOOPLIFT_LOCAL ClassScan {
public:
  /// Each class has a counter of that size in the array.
  ClassScan(Launch &launch, std::int64_t count, const Array &counters, int counterSize);

  /// Once the launch is bound, before its first kernel.
  void check(Launch &launch) const;
  /// A key is the byte of a counter, or lies outside the array for a value of no class. It becomes
  /// 1 for the last value of each class, and otherwise 0.
  template <class T> void run(Cells<T> values, Cells<std::int64_t> keys) const {
    run(detail::deviceAddress(values), sizeof(T), detail::deviceAddress(keys));
  }

private:
  void run(Address values, int size, Address keys) const;
  [[nodiscard]] std::int64_t classes() const;

  Scan scan;
  std::int64_t count;
  const Array &counters;
  int counterSize;
  unsigned *words = nullptr;
  char *sums = nullptr;
  char *sortRoom = nullptr;
};

} // namespace looplift

#endif
