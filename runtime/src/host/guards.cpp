#include "host/guards.h"

#include "cost/timed_choice.h"
#include "host/exposure.h"
#include "host/process.h"
#include "host/scopes.h"
#include "host/stacks.h"
#include "host/teams.h"
#include "memory/coherence.h"
#include "memory/sharing.h"
#include "observe/statistics.h"
#include "support/entry.h"
#include "support/windows.h"

#include <array>
#include <optional>

using namespace looplift;

namespace {

class ClearSpans {
public:
  /// Null if none contains `span`.
  [[nodiscard]] const Span *around(Span span) const {
    if (epoch == Coherence::epoch())
      for (const Span &clear : spans)
        if (clear.contains(span))
          return &clear;
    return nullptr;
  }

  /// Needs the runtime's lock, so that the epoch is the one in which the span was found.
  void add(Span clear) {
    if (clear.empty())
      return;
    if (epoch != Coherence::epoch())
      *this = {};
    epoch = Coherence::epoch();
    std::ranges::rotate(spans, spans.end() - 1);
    spans[0] = clear;
  }

private:
  std::uint64_t epoch = 0;
  /// The latest first.
  std::array<Span, 12> spans;
};

constinit thread_local ClearSpans clearToRead;
constinit thread_local ClearSpans clearToWrite;
constinit thread_local ClearSpans clearToRelease;

/// The buffers of a strided halo have many spans, so they are united only if a launch asks.
struct KeptBytes {
  std::vector<ByteSet> read;
  std::vector<ByteSet> written;
  /// Until endReceiving().
  std::vector<ByteSet> awaited;
  /// The union of the last two.
  std::optional<ByteSet> received;
};

[[gnu::noinline]] Span guardSlowly(ClearSpans &known, Span span, HostAccess access,
                                   const char *cause) {
  if (span.empty() || !anythingResident())
    return {};
  const Entry entry;
  const Service service;
  std::optional<Cause> blame;
  if (cause != nullptr)
    blame.emplace(cause, Cause::Access);
  const Span clear = instance<Coherence>().guard(span, access);
  known.add(clear);
  return clear;
}

Span guard(ClearSpans &known, Span span, HostAccess access) {
  const Span *clear = known.around(span);
  return clear != nullptr ? *clear : guardSlowly(known, span, access, nullptr);
}

void guardProgram(ClearSpans &known, Span span, HostAccess access, const char *cause) {
  constexpr unsigned callsOfReview = 4096;
  constinit thread_local unsigned calls = 0;
  if (Entry::isInside())
    return;
  if (known.around(span) == nullptr) {
    guardSlowly(known, span, access, cause);
    endLostTrial();
  } else if (++calls % callsOfReview == 0) {
    reviewResidency(callsOfReview);
  }
}

/// A guard that serves several arrays in turn would otherwise move its window on every access.
void guardVia(looplift_window &window, ClearSpans &known, Span span, HostAccess access,
              const char *cause) {
  constexpr unsigned missesBeforeMoving = 8;
  constinit thread_local unsigned misses = 0;
  if (Entry::isInside())
    return;
  guardProgram(known, span, access, cause);
  if (noteMissInTeam() || !launchesAlone() ||
      (window.end != 0 && ++misses % missesBeforeMoving != 0))
    return;
  const Entry entry;
  if (const Span *clear = known.around(span); clear != nullptr && launchesAlone())
    openWindow(window, *clear);
}

void guardKept(const ByteSet &set, bool isWritten) {
  if (!anythingResident())
    return;
  instance<Coherence>().hostReads(set);
  if (isWritten)
    instance<Coherence>().hostOverwrites(set);
}

} // namespace

Span looplift::guardRead(Span span) { return guard(clearToRead, span, HostAccess::Read); }

void looplift::guardWrite(Span span) { guard(clearToWrite, span, HostAccess::Write); }

void looplift::releaseBytes(Span span) {
  endExposure(span);
  if (Sharing::mayEnd(span)) {
    const Entry entry;
    instance<Sharing>().end(span);
  }
  if (span.empty() || !anythingResident() || clearToRelease.around(span) != nullptr)
    return;
  const Entry entry;
  clearToRelease.add(instance<Coherence>().release(span));
}

void looplift::keepBytes(const ByteSet &set, bool isWritten) {
  // A program may always have some request under way.
  constexpr std::size_t mostSets = 64;
  const Entry entry;
  auto &kept = instance<KeptBytes>();
  std::vector<ByteSet> &sets = isWritten ? kept.written : kept.read;
  (sets.size() < mostSets ? sets.emplace_back() : sets.back()) |= set;
  if (isWritten && kept.received)
    *kept.received |= set;
}

void looplift::beginReceiving(const ByteSet &set) {
  auto &kept = instance<KeptBytes>();
  kept.awaited.push_back(set);
  if (kept.received)
    *kept.received |= set;
}

void looplift::endReceiving(const ByteSet &set) {
  auto &kept = instance<KeptBytes>();
  kept.awaited.erase(std::ranges::find(kept.awaited, set));
  kept.received.reset();
}

const ByteSet &looplift::bytesBeingReceived() {
  auto &kept = instance<KeptBytes>();
  if (!kept.received) {
    ByteSet &all = kept.received.emplace();
    for (const auto *sets : {&kept.written, &kept.awaited})
      for (const ByteSet &set : *sets)
        all |= set;
  }
  return *kept.received;
}

void looplift_overwrite(const volatile void *address, std::size_t size) {
  looplift_write_for(nullptr, address, size, 1);
}

void looplift_read_for(const char *cause, const volatile void *address, std::size_t size) {
  guardProgram(clearToRead, Span::of(address, size), HostAccess::Read, cause);
}

void looplift_write_for(const char *cause, const volatile void *address, std::size_t size,
                        int overwrites) {
  guardProgram(clearToWrite, Span::of(address, size),
               overwrites != 0 ? HostAccess::Overwrite : HostAccess::Write, cause);
}

void looplift_read_via(const char *cause, looplift_window *window, const volatile void *address,
                       std::size_t size) {
  guardVia(*window, clearToRead, Span::of(address, size), HostAccess::Read, cause);
}

void looplift_write_via(const char *cause, looplift_window *window, const volatile void *address,
                        std::size_t size, int overwrites) {
  guardVia(*window, clearToWrite, Span::of(address, size),
           overwrites != 0 ? HostAccess::Overwrite : HostAccess::Write, cause);
}

void looplift_keep(const volatile void *address, std::size_t size, int writes) {
  const Entry entry;
  guardKept(Span::of(address, size), writes != 0);
  keepBytes(Span::of(address, size), writes != 0);
}

void looplift_guard_kept(int complete) {
  const Entry entry;
  auto &kept = instance<KeptBytes>();
  for (const ByteSet &set : kept.read)
    guardKept(set, false);
  for (const ByteSet &set : kept.written)
    guardKept(set, true);
  if (complete == 0)
    return;
  kept.read.clear();
  kept.written.clear();
  kept.received.reset();
}

void looplift_share(const void *address, std::size_t size) {
  if (address == nullptr || size == 0 || Entry::isInside())
    return;
  const Entry entry;
  instance<Sharing>().declare(Span::of(address, size));
}

void looplift_begin_local(const volatile void *address, std::size_t size) {
  announceLocal(Span::of(address, size));
}

void looplift_end_local(const volatile void *address, std::size_t size, int read_afterwards) {
  retractLocal(Span::of(address, size));
  if (Entry::isInside())
    return;
  if (read_afterwards != 0)
    looplift_read_for(nullptr, address, size);
  releaseBytes(Span::of(address, size));
}

void looplift_begin_result(const volatile void *address, std::size_t size) {
  const Span result = Span::of(address, size);
  if (liesInOwnFrames(result) || Entry::isInside())
    return;
  const Entry entry;
  displacedLocals() |= result;
  instance<Coherence>().withdraw(result);
}

void looplift_end_result(const volatile void *address, std::size_t size) {
  const Span result = Span::of(address, size);
  if (liesInOwnFrames(result) || Entry::isInside())
    return;
  const Entry entry;
  displacedLocals() = displacedLocals() - result;
}
