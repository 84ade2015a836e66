#include "memory/watches.h"

#include "memory/coherence.h"

namespace looplift {
namespace {

/// Of a table of `std::vector`s, one word in three is watched. To take in the others costs at most
/// a look at the watches, and makes one span of the table.
ByteSet withoutSmallGaps(const ByteSet &bytes) {
  constexpr Address gap = 2 * sizeof(void *);
  ByteSetBuilder joined;
  Address end = 0;
  for (const Span span : bytes.spans()) {
    joined.add({span.begin - end <= gap ? end : span.begin, span.end});
    end = span.end;
  }
  return joined.finish();
}

} // namespace

std::shared_ptr<const Watch> Watches::add(const ByteSet &bytes) {
  if (bytes.empty())
    return nullptr;
  if (watches.size() >= pruneAt) {
    std::erase_if(watches, [](const auto &watch) { return watch.expired(); });
    pruneAt = 64 + 2 * watches.size();
  }
  auto watch = std::make_shared<Watch>(Watch{bytes});
  watches.push_back(watch);
  watched.add(idleLooksLeft > 0 ? withoutSmallGaps(bytes) : bytes);
  Coherence::noteGrowth();
  return watch;
}

void Watches::outdate(const ByteSet &changed) {
  if (!watched.overlaps(changed))
    return;
  const std::size_t ended = std::erase_if(watches, [&](const auto &weak) {
    const auto watch = weak.lock();
    return !watch || (watch->outdated = watch->bytes.overlaps(changed));
  });
  watched.remove(changed);
  if (ended > 0 || idleLooksLeft == 0)
    return;
  if (--idleLooksLeft == 0)
    stopJoining();
}

bool Watches::covers(const ByteSet &changed) const {
  return std::ranges::any_of(watches, [&](const auto &weak) {
    const auto watch = weak.lock();
    return watch && watch->bytes.overlaps(changed);
  });
}

/// The gaps are members that the program writes, one at a time.
void Watches::stopJoining() {
  watched = {};
  for (const auto &weak : watches)
    if (const auto watch = weak.lock())
      watched.add(watch->bytes);
}

void Watches::outdateAll() {
  outdate(allMemory);
  *this = {};
}

} // namespace looplift
