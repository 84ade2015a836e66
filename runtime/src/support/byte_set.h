// Sets of host addresses, as sorted spans that neither overlap nor touch.
//   for (i...) for (j = 1; j < n - 1; j++) a[i][j] = ...;     // one span a row
// Copies share their storage until one is changed, and a set of one span needs none.
#ifndef LOOPLIFT_SUPPORT_BYTE_SET_H
#define LOOPLIFT_SUPPORT_BYTE_SET_H

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace looplift {

using Address = unsigned long;

/// The addresses from `begin` up to, but without, `end`.
struct Span {
  Address begin = 0;
  Address end = 0;

  static Span of(const volatile void *address, std::size_t size) {
    const auto begin = reinterpret_cast<Address>(address);
    return {begin, begin + std::min<Address>(size, ~begin)};
  }

  [[nodiscard]] bool empty() const { return end <= begin; }
  [[nodiscard]] std::size_t size() const { return empty() ? 0 : end - begin; }
  [[nodiscard]] bool contains(Span other) const { return begin <= other.begin && other.end <= end; }
  [[nodiscard]] bool overlaps(Span other) const { return !(*this & other).empty(); }
  Span operator&(Span other) const {
    return {std::max(begin, other.begin), std::min(end, other.end)};
  }
  bool operator==(const Span &) const = default;
};

constexpr Span allMemory{0, ~Address{0}};

inline Span hullOf(Span a, Span b) {
  if (a.empty() || b.empty())
    return a.empty() ? b : a;
  return {std::min(a.begin, b.begin), std::max(a.end, b.end)};
}

class ByteSet {
public:
  ByteSet() = default;
  ByteSet(Span only) : bounds(only.empty() ? Span{} : only) {}
  /// The union of spans in any order.
  explicit ByteSet(std::vector<Span> spans);

  [[nodiscard]] bool empty() const { return bounds.empty(); }
  [[nodiscard]] Span hull() const { return bounds; }
  [[nodiscard]] std::size_t bytes() const;
  [[nodiscard]] std::span<const Span> spans() const {
    return many ? std::span<const Span>(*many) : std::span(&bounds, empty() ? 0 : 1);
  }
  /// The spans that end after `address`.
  [[nodiscard]] std::span<const Span> spansAfter(Address address) const;
  /// The spans that begin before `address`.
  [[nodiscard]] std::span<const Span> spansBefore(Address address) const;

  [[nodiscard]] bool overlaps(Span other) const;
  [[nodiscard]] bool overlaps(const ByteSet &other) const;
  [[nodiscard]] bool contains(const ByteSet &other) const;

  ByteSet operator&(const ByteSet &other) const;
  ByteSet operator-(const ByteSet &other) const;
  ByteSet &operator|=(const ByteSet &other);
  bool operator==(const ByteSet &other) const;

private:
  friend class ByteSetBuilder;

  /// The spans are in order, and neither overlap nor touch.
  void assign(std::vector<Span> spans);
  void insert(Span span);
  [[nodiscard]] bool isCopyOf(const ByteSet &other) const {
    return many == other.many && bounds == other.bounds;
  }

  Span bounds;
  /// Null unless there are two spans or more.
  std::shared_ptr<std::vector<Span>> many;
};

/// Collects spans in any order. Ascending neighbours are joined as they come.
class ByteSetBuilder {
public:
  void add(Span span) {
    if (span.empty())
      return;
    if (!last.empty() && last.begin <= span.begin && span.begin <= last.end) {
      last.end = std::max(last.end, span.end);
      return;
    }
    if (!last.empty())
      earlier.push_back(last);
    ascending = ascending && last.begin <= span.begin;
    last = span;
  }
  void reserve(std::size_t spans) { earlier.reserve(spans); }
  ByteSet finish();

private:
  std::vector<Span> earlier;
  Span last;
  bool ascending = true;
};

/// malloc gives a few rows from holes, and then one after another. Those are left where they are.
template <class T, class Key> void sortByAddress(std::vector<T> &items, Key address) {
  const auto inOrder =
      std::ranges::is_sorted_until(items.rbegin(), items.rend(), std::greater(), address).base();
  if (inOrder == items.begin())
    return;
  const Address highest = address(*std::ranges::max_element(items.begin(), inOrder, {}, address));
  std::ranges::sort(items.begin(),
                    std::ranges::lower_bound(inOrder, items.end(), highest, {}, address), {},
                    address);
}

/// Drops the leading items for which `before` holds, in time logarithmic in their number.
template <class T, class Before> void skipWhile(std::span<const T> &items, Before before) {
  // Most often two lists go in step.
  for (int few = 0; few < 2; ++few, items = items.subspan(1))
    if (items.empty() || !before(items[0]))
      return;
  std::size_t step = 1;
  while (step <= items.size() && before(items[step - 1])) {
    items = items.subspan(step);
    step *= 2;
  }
  const auto rest = items.first(std::min(step - 1, items.size()));
  items = items.subspan(std::partition_point(rest.begin(), rest.end(), before) - rest.begin());
}

} // namespace looplift

#endif
