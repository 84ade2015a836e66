#include "memory/coherence.h"

#include "support/entry.h"

namespace looplift {
namespace {

/// What malloc keeps before a block, and unmaps with a large one.
constexpr Address blockHeader = 16;
constexpr double maxAllocation = 1e15;

void empty(Mirror &mirror) {
  const int generation = mirror.generation;
  mirror = {};
  mirror.generation = generation + 1;
}

} // namespace

void Coherence::noteGrowth() {
  growths.store(epoch() + 1, std::memory_order_relaxed);
  if (!anythingResident())
    __atomic_store_n(&looplift_resident, 1, __ATOMIC_RELAXED);
}

Span Coherence::guard(Span span, HostAccess access) {
  const bool writes = access != HostAccess::Read;
  Span clear = allMemory;
  const Span alone = mirrors.forEachOverlapping(span, [&](const auto &mirror) {
    const Ledger &obstacle = writes ? mirror->valid : mirror->dirty;
    if (obstacle.overlaps(span)) {
      const Span window = mirror->readAhead.windowFor(span);
      if (access == HostAccess::Overwrite)
        mirror->dirty.remove(span);
      mirror->writeBack(window);
      if (writes)
        mirror->valid.remove(window);
    }
    clear = clear & obstacle.gapAround(span);
  });
  if (writes) {
    contents.outdate(span);
    clear = clear & contents.bytes().gapAround(span);
  }
  return clear & alone;
}

void Coherence::hostReads(const ByteSet &set) {
  mirrors.forEachOverlapping(set.hull(), [&](const auto &mirror) { mirror->writeBack(set); });
}

void Coherence::hostOverwrites(const ByteSet &set) {
  mirrors.forEachOverlapping(set.hull(), [&](const auto &mirror) { mirror->invalidate(set); });
  contents.outdate(set);
}

Span Coherence::release(Span span) {
  Span clear = allMemory;
  std::vector<std::shared_ptr<Mirror>> emptied;
  const Span alone = mirrors.forEachOverlapping(span, [&](const auto &mirror) {
    if (mirror->certain.overlaps(span) || mirror->valid.overlaps(span)) {
      mirror->invalidate(span);
      mirror->certain.remove(span);
      if (mirror->valid.empty())
        emptied.push_back(mirror);
    }
    clear = clear & mirror->valid.gapAround(span) & mirror->certain.gapAround(span);
  });
  for (const auto &mirror : emptied)
    retire(mirror);
  contents.outdate(span);
  lifetimes.outdate(Span{span.begin - std::min(span.begin, blockHeader), span.end});
  Span unwatched = lifetimes.bytes().gapAround(span);
  unwatched.begin += std::min(blockHeader, span.begin - unwatched.begin);
  return clear & alone & unwatched & contents.bytes().gapAround(span);
}

void Coherence::withdraw(const ByteSet &set) {
  hostReads(set);
  hostOverwrites(set);
  mirrors.forEachOverlapping(set.hull(), [&](const auto &mirror) { mirror->certain.remove(set); });
}

bool Coherence::anyDirty(const ByteSet &set) const {
  bool found = false;
  mirrors.forEachOverlapping(
      set.hull(), [&](const auto &mirror) { found = found || mirror->dirty.overlaps(set); });
  return found;
}

bool Coherence::anyValid(const ByteSet &set) const {
  bool found = false;
  mirrors.forEachOverlapping(
      set.hull(), [&](const auto &mirror) { found = found || mirror->valid.overlaps(set); });
  return found;
}

void Coherence::writeBackAll() { hostReads(allMemory); }

void Coherence::forgetAll() {
  mirrors.forEachOverlapping(allMemory, [](const auto &mirror) { empty(*mirror); });
  mirrors.clear();
  contents.outdateAll();
  lifetimes.outdateAll();
  __atomic_store_n(&looplift_resident, 0, __ATOMIC_RELAXED);
}

DeviceBlock Coherence::allocate(double size) {
  if (size > maxAllocation)
    return nullptr;
  auto &heap = instance<Heap>();
  DeviceBlock block = heap.allocate(static_cast<std::size_t>(size));
  if (block)
    return block;
  auto oldestFirst = mirrors.overlapping(allMemory);
  std::ranges::sort(oldestFirst, {}, &Mirror::lastUse);
  for (const auto &mirror : oldestFirst) {
    if (block || inUse(*mirror))
      break;
    mirror->writeBack(allMemory);
    retire(mirror);
    block = heap.allocate(static_cast<std::size_t>(size));
  }
  return block;
}

void Coherence::retire(const std::shared_ptr<Mirror> &mirror) {
  mirrors.erase(*mirror);
  empty(*mirror);
}

} // namespace looplift
