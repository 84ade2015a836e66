#include "memory/read_ahead.h"

#include <cstdlib>

namespace looplift {
namespace {

/// This many scattered misses double the window.
constexpr int missesPerDoubling = 6;
/// Rows that malloc gave one after another are this close.
constexpr Address rowGap = 64;
/// Closer cells come back faster with all that lies between them.
constexpr std::int64_t leastStride = 256;
constexpr std::int64_t largestStride = std::int64_t{1} << 40;
constexpr std::int64_t mostCells = 1 << 16;

template <class Items, class Item> void pushFront(Items &items, const Item &item) {
  std::shift_right(items.begin(), items.end(), 1);
  items[0] = item;
}

} // namespace

/// It may pass over some cells, as a loop over an interior does.
bool ReadAhead::Stream::leadsTo(Address miss) const {
  const auto distance = static_cast<std::int64_t>(miss - next);
  return stride != 0 && distance % stride == 0 && distance / stride >= 0 &&
         distance / stride <= cells;
}

ReadAhead::Stream *ReadAhead::streamOf(Span wanted) {
  const auto isSparse = [&](std::int64_t stride) {
    const auto width = static_cast<std::int64_t>(widened(wanted).size());
    return std::abs(stride) >= std::max(leastStride, 4 * width) && std::abs(stride) < largestStride;
  };
  for (Stream &stream : streams)
    if (stream.leadsTo(wanted.begin) && isSparse(stream.stride))
      return &stream;
  for (const Address earlier : scattered)
    if (const auto stride = static_cast<std::int64_t>(wanted.begin - earlier);
        earlier != 0 && isSparse(stride) && std::ranges::count(scattered, earlier - stride) > 0) {
      pushFront(streams, Stream{wanted.begin, stride, 1});
      return streams.data();
    }
  return nullptr;
}

Span ReadAhead::widened(Span wanted) const {
  const int doublings = misses / missesPerDoubling;
  if (doublings == 0)
    return wanted;
  const Address size = Address{4} << std::min(doublings, 40);
  return hullOf(wanted, {wanted.begin & -size, (wanted.begin & -size) + size});
}

ByteSet ReadAhead::windowFor(Span wanted) {
  if (last.contains(wanted))
    return last;
  const bool follows = !last.empty() && wanted.begin >= last.begin &&
                       wanted.begin <= last.end + std::max(rowGap, last.size() / 4);
  streak = follows ? streak + 1 : 0;
  Span window = widened(wanted);
  if (Stream *stream = follows ? nullptr : streamOf(wanted)) {
    stream->cells = std::min(2 * stream->cells, mostCells);
    stream->next = wanted.begin + (stream->cells * stream->stride);
    ByteSetBuilder cells;
    for (std::int64_t cell = 0; cell < stream->cells; ++cell)
      cells.add({window.begin + (cell * stream->stride), window.end + (cell * stream->stride)});
    return cells.finish();
  }
  if (streak >= 2)
    window.end = std::max(window.end, wanted.begin + std::min(2 * last.size(), Address{1} << 40));
  ++misses;
  pushFront(scattered, wanted.begin);
  return last = window;
}

} // namespace looplift
