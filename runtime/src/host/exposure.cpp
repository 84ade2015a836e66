#include "host/exposure.h"

#include "cost/timed_choice.h"
#include "host/ownership.h"
#include "host/scopes.h"
#include "memory/sharing.h"
#include "observe/statistics.h"

#include <array>
#include <malloc.h>
#include <utility>

using namespace looplift;

namespace {

struct ExposedBytes : ByteSet {};

constinit AtomicHull exposedHull;
/// Counts the ends of exposed objects.
constinit std::atomic<std::uint64_t> exposuresEnded = 0;

void withdrawExposed(const char *cause, const ByteSet &bytes) {
  if (!anythingResident())
    return;
  const Service service;
  const Cause blame(cause, Cause::Unseen);
  instance<Coherence>().withdraw(bytes);
}

} // namespace

bool looplift::anyExposed() { return exposedHull.overlaps(allMemory); }

bool looplift::isExposed(Span span) {
  if (!exposedHull.overlaps(span))
    return false;
  const Entry entry;
  return instance<ExposedBytes>().overlaps(span);
}

void looplift::endExposure(Span span) {
  if (!isExposed(span))
    return;
  const Entry entry;
  ByteSet &exposed = instance<ExposedBytes>();
  exposedHull.cover(exposed = exposed - span);
  ++exposuresEnded;
}

void looplift_expose(const char *cause, const volatile void *address, std::size_t size) {
  // A call in a loop gives the same few arrays again.
  constinit thread_local std::array<Span, 4> latest;
  constinit thread_local std::uint64_t ended = 0;
  const Span span = Span::of(address, size);
  if (const std::uint64_t now = exposuresEnded; std::exchange(ended, now) != now)
    latest = {};
  if (span.empty() || std::ranges::count(latest, span) > 0 || Entry::isInside())
    return;
  std::ranges::rotate(latest, latest.end() - 1);
  latest[0] = span;
  const Entry entry;
  exposedHull.cover(instance<ExposedBytes>() |= span);
  withdrawExposed(cause, span);
}

void looplift_expose_block(const char *cause, const volatile void *block) {
  if (block != nullptr && blocksHaveSizes())
    looplift_expose(cause, block, malloc_usable_size(const_cast<void *>(block)));
}

void looplift_guard_exposed(const char *cause) {
  // Nothing gets back onto the device within an epoch.
  constinit thread_local std::uint64_t guardedIn = 0;
  if (!anythingResident() || Entry::isInside() || guardedIn == Coherence::epoch())
    return;
  const Entry entry;
  withdrawExposed(cause, instance<ExposedBytes>());
  guardedIn = Coherence::epoch();
  endLostTrial();
}
