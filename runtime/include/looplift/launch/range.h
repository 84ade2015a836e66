// Interval arithmetic, with which launch code bounds the cells that a nest may touch.
//   for (i = 1; i < n - 1; i++) a[i + 1] = ...;      Range i{1, n - 2};  a.touch(..., i + 1)
// Every result holds all values that the operation can give, and is empty if an operand is. The
// ends of the type stand for "no bound". Arithmetic that overflows may wrap, and gives anything().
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
  [[nodiscard]] constexpr std::int64_t size() const {
    const __int128 count = static_cast<__int128>(last) - first + 1;
    return empty() ? 0 : static_cast<std::int64_t>(count < INT64_MAX ? count : INT64_MAX);
  }
};

namespace detail {
constexpr std::int64_t highest = INT64_MAX;
constexpr std::int64_t lowest = -INT64_MAX;

constexpr std::int64_t clamped(__int128 value) {
  return value > highest ? highest : static_cast<std::int64_t>(value < lowest ? lowest : value);
}
constexpr std::int64_t sum(std::int64_t a, std::int64_t b) {
  return clamped(static_cast<__int128>(a) + b);
}
constexpr std::int64_t product(std::int64_t a, std::int64_t b) {
  return clamped(static_cast<__int128>(a) * b);
}
constexpr std::int64_t smaller(std::int64_t a, std::int64_t b) { return a < b ? a : b; }
constexpr std::int64_t larger(std::int64_t a, std::int64_t b) { return a < b ? b : a; }
constexpr std::int64_t magnitude(Range range) {
  return larger(product(range.first, -1), range.last);
}
constexpr bool isEnd(std::int64_t value) { return value <= lowest || value == highest; }
constexpr bool isBounded(Range range) { return !isEnd(range.first) && !isEnd(range.last); }
} // namespace detail

constexpr Range anything() { return {detail::lowest, detail::highest}; }
constexpr std::int64_t sizeOf(Range range) { return range.size(); }
constexpr std::int64_t lastOf(Range range) { return range.empty() ? -1 : range.last; }
constexpr bool neverNegative(Range range) { return range.empty() || range.first >= 0; }
constexpr bool neverZero(Range range) { return range.first > 0 || range.last < 0 || range.empty(); }

constexpr Range onlyIf(bool holds, Range range) { return holds ? range : Range(); }

constexpr Range hull(Range a, Range b) {
  if (a.empty() || b.empty())
    return a.empty() ? b : a;
  return {detail::smaller(a.first, b.first), detail::larger(a.last, b.last)};
}

constexpr Range overlap(Range a, Range b) {
  return {detail::larger(a.first, b.first), detail::smaller(a.last, b.last)};
}

constexpr Range atLeast(Range range, std::int64_t floor) {
  return overlap(range, {floor, detail::highest});
}
constexpr Range atMost(Range range, std::int64_t ceiling) {
  return overlap(range, {detail::lowest, ceiling});
}

constexpr Range without(Range range, std::int64_t value) {
  if (detail::isEnd(value))
    return range;
  return {range.first + (range.first == value ? 1 : 0), range.last - (range.last == value ? 1 : 0)};
}

constexpr Range operator+(Range a, Range b) {
  if (a.empty() || b.empty())
    return {};
  const Range sums(detail::sum(a.first, b.first), detail::sum(a.last, b.last));
  if (detail::isBounded(a) && detail::isBounded(b))
    return detail::isBounded(sums) ? sums : anything();
  return {detail::isEnd(a.first) || detail::isEnd(b.first) ? detail::lowest : sums.first,
          detail::isEnd(a.last) || detail::isEnd(b.last) ? detail::highest : sums.last};
}

constexpr Range operator*(Range range, std::int64_t factor) {
  if (range.empty())
    return range;
  const Range products =
      hull(detail::product(range.first, factor), detail::product(range.last, factor));
  return factor == 1 || factor == -1 || detail::isBounded(products) ? products : anything();
}

constexpr Range operator*(Range a, Range b) {
  return b.empty() ? b : hull(a * b.first, a * b.last);
}
constexpr Range operator-(Range a, Range b) { return a + b * -1; }

constexpr Range least(Range a, Range b) {
  return a.empty() || b.empty() ? Range() : atMost(hull(a, b), detail::smaller(a.last, b.last));
}
constexpr Range greatest(Range a, Range b) { return least(a * -1, b * -1) * -1; }

/// The values of a counter that goes by `step` from a start to short of a limit.
constexpr Range sweep(Range start, Range limit, std::int64_t step = 1) {
  if (step < 0)
    return sweep(start * -1, limit * -1, -step) * -1;
  if (start.empty() || limit.empty() || limit.last <= start.first)
    return {};
  if (limit.last == detail::highest)
    return {start.first, limit.last};
  const std::int64_t skipped =
      start.first == start.last ? (Range(start.first, limit.last - 1).size() - 1) % step : 0;
  return {start.first, limit.last - 1 - skipped};
}

/// The bytes of cells that start at these offsets.
constexpr Range bytes(Range starts, std::int64_t width) { return starts + Range(0, width - 1); }

/// Values of a 64-bit unsigned type. Those past the signed range count as its highest.
constexpr Range asUnsigned(Range range) {
  return neverNegative(range) ? range : Range(0, detail::highest);
}
/// The same values, read as signed again.
constexpr Range asSigned(Range range) { return range.last == detail::highest ? anything() : range; }

/// Values after they have wrapped round into a type's range.
constexpr Range wrappedInto(Range range, Range type) {
  return range.empty() || (range.first >= type.first && range.last <= type.last) ? range : type;
}

constexpr Range quotientOf(Range dividend, Range divisor) {
  if (dividend.empty() || divisor.empty())
    return {};
  if (!detail::isBounded(dividend))
    return anything();
  if (!neverZero(divisor))
    return {-detail::magnitude(dividend), detail::magnitude(dividend)};
  return hull(hull(dividend.first / divisor.first, dividend.first / divisor.last),
              hull(dividend.last / divisor.first, dividend.last / divisor.last));
}

constexpr Range remainderOf(Range dividend, Range divisor) {
  if (neverNegative(dividend) && dividend.last < divisor.first)
    return dividend;
  const std::int64_t most =
      detail::isBounded(divisor) ? detail::magnitude(divisor) - 1 : detail::highest;
  return dividend.empty() ? dividend : overlap(hull(dividend, 0), {-most, most});
}

constexpr Range shiftedRight(Range value, Range count) {
  if (value.empty() || !detail::isBounded(value))
    return value.empty() ? value : anything();
  const bool known = count.first == count.last && count.first >= 0 && count.first < 64;
  return known ? Range(value.first >> count.first, value.last >> count.first)
               : hull(value, {-1, 0});
}

/// Anything, ANDed with the mask.
constexpr Range masked(Range mask) { return neverNegative(mask) ? hull(mask, 0) : anything(); }

} // namespace looplift

#endif
