// Arithmetic for cutting boxes into blocks.
#ifndef LOOPLIFT_LAUNCH_SHAPES_H
#define LOOPLIFT_LAUNCH_SHAPES_H

#include "looplift/templates/boxes.h"

#include <algorithm>
#include <bit>

namespace looplift {

constexpr int warpBits = 5;

/// How many pieces of that size it takes.
inline std::int64_t roundedUp(std::int64_t count, std::int64_t size) {
  return (count + size - 1) / size;
}

inline int bitsFor(std::int64_t count) {
  return count <= 1 ? 0 : static_cast<int>(std::bit_width(static_cast<std::uint64_t>(count - 1)));
}

inline Divisor divisorFor(std::int64_t value) {
  const auto divisor = static_cast<std::uint64_t>(std::min<std::int64_t>(value, INT32_MAX));
  const int shift = bitsFor(static_cast<std::int64_t>(divisor));
  const std::uint64_t magic = ((((std::uint64_t{1} << shift) - divisor) << 32U) / divisor) + 1;
  return {static_cast<unsigned>(divisor), static_cast<unsigned>(magic),
          static_cast<unsigned>(shift)};
}

} // namespace looplift

#endif
