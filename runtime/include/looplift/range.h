// Interval arithmetic, with which launch code bounds the cells that a nest may touch.
//   for (i = 1; i < n - 1; i++) a[i + 1] = ...;      Range i{1, n - 2};  a.touch(..., i + 1)
// Every result holds all values that the operation can give. An empty operand gives an empty result.
#ifndef LOOPLIFT_RANGE_H
#define LOOPLIFT_RANGE_H

#include <cstdint>

namespace looplift {

/// The integers from `first` to `last`, both included.
struct Range {
  std::int64_t first = 0;
  std::int64_t last = -1;

  constexpr Range() = default;
  constexpr Range(std::int64_t only) : first(only), last(only) {}
  constexpr Range(std::int64_t from, std::int64_t to) : first(from), last(to) {}

  [[nodiscard]] constexpr bool empty() const { return last < first; }
  [[nodiscard]] constexpr std::int64_t size() const { return empty() ? 0 : last - first + 1; }
};

} // namespace looplift

#endif
