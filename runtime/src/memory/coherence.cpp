#include "memory/coherence.h"

#include "backend/common.h"
#include "support/disturbances.h"
#include "support/entry.h"
#include "support/windows.h"

#include <utility>

namespace looplift {
namespace {

constexpr int releasesBeforeBatching = 32;
constexpr std::size_t maxBatch = std::size_t{1} << 20;
/// A loop that misses no more is likely to be one of many.
constexpr std::size_t spansOfShortLoop = 32;
constexpr std::size_t bytesOfShortLoop = 65536;
constexpr double maxAllocation = 1e15;

void empty(Mirror &mirror) {
  backend::catchUp();
  ++disturbances;
  const int generation = mirror.generation;
  mirror = {};
  mirror.generation = generation + 1;
}

} // namespace

void Coherence::noteGrowth() {
  growths.store(epoch() + 1, std::memory_order_relaxed);
  closeWindows();
  if (!anythingResident())
    __atomic_store_n(&looplift_resident, 1, __ATOMIC_RELAXED);
}

Span Coherence::guard(Span span, HostAccess access) {
  applyReleases();
  const bool writes = access != HostAccess::Read;
  Span clear = allMemory;
  const Span alone = mirrors.forEachOverlapping(span, [&](const auto &mirror) {
    const Ledger &obstacle = writes ? mirror->valid : mirror->dirty;
    if (obstacle.overlaps(span)) {
      const ByteSet window = mirror->readAhead.windowFor(span);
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
  applyReleases();
  mirrors.forEachOverlapping(set.hull(), [&](const auto &mirror) { mirror->writeBack(set); });
}

void Coherence::hostLoopReads(const ByteSet &set) {
  applyReleases();
  mirrors.forEachOverlapping(set.hull(), [&](const auto &mirror) {
    if (!mirror->dirty.overlaps(set.hull()))
      return;
    const ByteSet missed = mirror->dirty.within(set);
    ByteSet windows;
    if (missed.spans().size() > spansOfShortLoop || missed.bytes() > bytesOfShortLoop ||
        !mirror->readAhead.isLaterLoop())
      windows = set;
    else
      for (const Span span : missed.spans())
        if (!windows.contains(span))
          windows |= mirror->readAhead.windowFor(span);
    mirror->writeBack(windows);
  });
}

void Coherence::hostOverwrites(const ByteSet &set) {
  mirrors.forEachOverlapping(set.hull(), [&](const auto &mirror) { mirror->invalidate(set); });
  contents.outdate(set);
}

/// False if no mirror held any of it.
bool Coherence::forget(const ByteSet &ended) {
  bool found = false;
  std::vector<std::shared_ptr<Mirror>> emptied;
  mirrors.forEachOverlapping(ended.hull(), [&](const auto &mirror) {
    if (!mirror->certain.overlaps(ended) && !mirror->valid.overlaps(ended))
      return;
    found = true;
    mirror->invalidate(ended);
    mirror->certain.remove(ended);
    if (mirror->valid.empty())
      emptied.push_back(mirror);
  });
  for (const auto &mirror : emptied)
    if (mirror->layout.box.rank == 0 && mirror->growths == 0)
      putToSleep(*mirror);
    else
      retire(mirror);
  contents.outdate(ended);
  lifetimes.outdate(ended);
  return found;
}

void Coherence::applyReleases() {
  releasesInARow = 0;
  if (!released.empty())
    forget(ByteSet(std::exchange(released, {})));
}

Span Coherence::release(Span span) {
  if (releasesInARow >= releasesBeforeBatching) {
    released.push_back(span);
    if (released.size() == maxBatch)
      applyReleases();
    return {};
  }
  if (forget(span)) {
    ++releasesInARow;
    return {};
  }
  Span clear = contents.bytes().gapAround(span) & lifetimes.bytes().gapAround(span);
  const Span alone = mirrors.forEachOverlapping(span, [&](const auto &mirror) {
    clear = clear & mirror->valid.gapAround(span) & mirror->certain.gapAround(span);
  });
  return clear & alone;
}

void Coherence::beginLaunch() {
  applyReleases();
  ++launchNumber;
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
  released.clear();
  mirrors.forEachOverlapping(allMemory, [](const auto &mirror) { empty(*mirror); });
  mirrors.clear();
  contents.outdateAll();
  lifetimes.outdateAll();
  __atomic_store_n(&looplift_resident, 0, __ATOMIC_RELEASE);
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

void Coherence::putToSleep(Mirror &mirror) {
  mirrors.erase(mirror);
  backend::catchUp();
  ++disturbances;
  mirror.noteChange();
  mirror.certain.remove(allMemory);
  mirror.cells.reset();
  mirror.snapshots.reset();
  mirror.form = {};
  mirror.careful = false;
}

bool Coherence::wake(const std::shared_ptr<Mirror> &mirror) {
  bool isTaken = false;
  mirrors.forEachOverlapping(mirror->layout.bytes.hull(), [&](const auto &other) {
    isTaken = isTaken || other->layout.bytes.overlaps(mirror->layout.bytes);
  });
  if (isTaken)
    return false;
  mirror->cells = allocate(mirror->layout.size());
  if (!mirror->cells)
    return false;
  mirrors.insert(mirror);
  use(*mirror);
  noteGrowth();
  return true;
}

} // namespace looplift
