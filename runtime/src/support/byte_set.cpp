#include "support/byte_set.h"

#include <iterator>

namespace looplift {
namespace {

void skipTo(std::span<const Span> &spans, Address address) {
  skipWhile(spans, [address](Span span) { return span.end <= address; });
}

/// Calls `visit` on each common span, until it returns false.
template <class Visit>
void forEachCommon(std::span<const Span> a, std::span<const Span> b, Visit visit) {
  while (!a.empty() && !b.empty()) {
    if (a[0].end > b[0].end)
      std::swap(a, b);
    if (a[0].end <= b[0].begin) {
      skipTo(a, b[0].begin);
      continue;
    }
    if (!visit(a[0] & b[0]))
      return;
    a = a.subspan(1);
  }
}

ByteSet unionOf(std::span<const Span> a, std::span<const Span> b) {
  ByteSetBuilder both;
  both.reserve(a.size() + b.size());
  while (!a.empty() || !b.empty()) {
    auto &earlier = b.empty() || (!a.empty() && a[0].begin <= b[0].begin) ? a : b;
    both.add(earlier[0]);
    earlier = earlier.subspan(1);
  }
  return both.finish();
}

} // namespace

ByteSet::ByteSet(std::vector<Span> spans) {
  sortByAddress(spans, [](Span span) { return span.begin; });
  std::size_t count = 0;
  for (const Span span : spans) {
    if (span.empty())
      continue;
    if (count > 0 && span.begin <= spans[count - 1].end)
      spans[count - 1].end = std::max(spans[count - 1].end, span.end);
    else
      spans[count++] = span;
  }
  spans.resize(count);
  assign(std::move(spans));
}

void ByteSet::assign(std::vector<Span> spans) {
  if (!spans.empty())
    bounds = {spans.front().begin, spans.back().end};
  if (spans.size() > 1)
    many = std::make_shared<std::vector<Span>>(std::move(spans));
}

std::size_t ByteSet::bytes() const {
  std::size_t total = 0;
  for (const Span span : spans())
    total += span.size();
  return total;
}

std::span<const Span> ByteSet::spansAfter(Address address) const {
  const auto all = spans();
  return {std::ranges::upper_bound(all, address, {}, &Span::end), all.end()};
}

std::span<const Span> ByteSet::spansBefore(Address address) const {
  const auto all = spans();
  return {all.begin(), std::ranges::lower_bound(all, address, {}, &Span::begin)};
}

bool ByteSet::overlaps(Span other) const {
  return bounds.overlaps(other) && spansAfter(other.begin).front().begin < other.end;
}

bool ByteSet::overlaps(const ByteSet &other) const {
  bool found = false;
  if (bounds.overlaps(other.bounds))
    forEachCommon(spans(), other.spans(), [&](Span) { return !(found = true); });
  return found;
}

bool ByteSet::contains(const ByteSet &other) const {
  if (other.empty() || isCopyOf(other))
    return true;
  if (!bounds.contains(other.bounds))
    return false;
  auto mine = spans();
  return !many || std::ranges::all_of(other.spans(), [&](Span span) {
    skipTo(mine, span.begin);
    return mine.front().contains(span);
  });
}

ByteSet ByteSet::operator&(const ByteSet &other) const {
  if (!bounds.overlaps(other.bounds))
    return {};
  if (isCopyOf(other) || (!other.many && other.bounds.contains(bounds)))
    return *this;
  if (!many && bounds.contains(other.bounds))
    return other;
  ByteSetBuilder common;
  forEachCommon(spans(), other.spans(), [&](Span span) {
    common.add(span);
    return true;
  });
  return common.finish();
}

ByteSet ByteSet::operator-(const ByteSet &other) const {
  if (isCopyOf(other))
    return {};
  if (!overlaps(other))
    return *this;
  ByteSetBuilder rest;
  auto holes = other.spans();
  for (Span span : spans()) {
    while (!span.empty()) {
      skipTo(holes, span.begin);
      const Span hole = holes.empty() ? Span{span.end, span.end} : holes.front();
      rest.add({span.begin, std::min(span.end, hole.begin)});
      span.begin = hole.end;
    }
  }
  return rest.finish();
}

void ByteSet::insert(Span span) {
  if (!many || many.use_count() > 1)
    many = std::make_shared<std::vector<Span>>(spans().begin(), spans().end());
  const auto first = std::ranges::lower_bound(*many, span.begin, {}, &Span::end);
  const auto last = std::ranges::upper_bound(*many, span.end, {}, &Span::begin);
  if (first == last) {
    many->insert(first, span);
  } else {
    *first = hullOf(span, {first->begin, std::prev(last)->end});
    many->erase(std::next(first), last);
  }
  bounds = hullOf(bounds, span);
  if (many->size() == 1)
    many.reset();
}

ByteSet &ByteSet::operator|=(const ByteSet &other) {
  if (contains(other))
    return *this;
  if (other.contains(*this))
    return *this = other;
  if (!many && !other.many && bounds.begin <= other.bounds.end &&
      other.bounds.begin <= bounds.end) {
    bounds = hullOf(bounds, other.bounds);
  } else if (other.spans().size() <= 4) {
    for (const Span span : other.spans())
      insert(span);
  } else {
    *this = unionOf(spans(), other.spans());
  }
  return *this;
}

bool ByteSet::operator==(const ByteSet &other) const {
  return isCopyOf(other) || std::ranges::equal(spans(), other.spans());
}

ByteSet ByteSetBuilder::finish() {
  if (earlier.empty())
    return last;
  earlier.push_back(last);
  if (!ascending)
    return ByteSet(std::move(earlier));
  ByteSet set;
  set.assign(std::move(earlier));
  return set;
}

} // namespace looplift
