// The part of an array that a launch has guessed its subscripts to stay within.
//   if (!field_window.holds(8 * cell, 16)) ...      in front of field[cell] + field[cell + 1]
// A thread that is outside says where, so that the next guess is better.
#ifndef LOOPLIFT_DEVICE_WINDOW_H
#define LOOPLIFT_DEVICE_WINDOW_H

#include "looplift/device/checks.h"

namespace looplift {

/// Of one subscript: how far its values lie from the far ends of all that are noted, so that zero
/// is none.
struct Misses {
  static constexpr std::int64_t end = std::int64_t{1} << 48;

  std::int64_t belowTop;
  std::int64_t aboveBottom;
};

/// It has a range of indices for each of an array's tables, and last one of bytes within the row.
template <int Rank> struct Window {
  struct Stretch {
    std::int64_t first;
    std::int64_t count;
  };

  std::int64_t first[Rank];
  std::int64_t last[Rank];
  Misses *misses;
  /// In host memory.
  int *missed;

  __device__ __forceinline__ bool holds(const Stretch (&box)[Rank]) const {
    bool inside = true;
    LOOPLIFT_UNROLL
    for (int at = 0; at < Rank; ++at)
      inside &= box[at].first >= first[at] && box[at].first <= last[at] - (box[at].count - 1);
    if (__builtin_expect(inside, 1))
      return true;
    LOOPLIFT_UNROLL
    for (int at = 0; at < Rank; ++at) {
      const std::int64_t place = greatest(least(box[at].first, Misses::end - 1), 1 - Misses::end);
      note(misses[at].belowTop, Misses::end - place);
      note(misses[at].aboveBottom, Misses::end + place + (box[at].count - 1));
    }
    return false;
  }

  __device__ __forceinline__ bool holds(std::int64_t byte, std::int64_t count) const {
    return holds({{byte, count}});
  }

  __device__ void note(std::int64_t &furthest, std::int64_t distance) const {
    if (detail::watch(&furthest, true) < distance)
      detail::raise(&furthest, distance, missed);
  }
};

/// For a site that takes its kernel with 64-bit indices whenever it guesses: the other tests
/// nothing.
template <class Index, int Rank> struct WideWindow : Window<Rank> {
  WideWindow(const Window<Rank> &window) : Window<Rank>(window) {}

  // NOLINTNEXTLINE(readability-redundant-typename): kernels are C++17.
  __device__ __forceinline__ bool holds(const typename Window<Rank>::Stretch (&box)[Rank]) const {
    return sizeof(Index) < sizeof(std::int64_t) || Window<Rank>::holds(box);
  }

  __device__ __forceinline__ bool holds(std::int64_t byte, std::int64_t count) const {
    return holds({{byte, count}});
  }
};

} // namespace looplift

#endif
