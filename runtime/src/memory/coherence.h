// Keeps the host's memory and all mirrors in agreement, by byte range.
//   step(u); printf("%g", u[3][4]); u[0][0] = 1; step(u);       // two cells move, and no more
// Several mirrors may hold the same byte. A byte that is dirty in one reaches the others through
// the host. Everything here needs the runtime's lock, except epoch().
#ifndef LOOPLIFT_MEMORY_COHERENCE_H
#define LOOPLIFT_MEMORY_COHERENCE_H

#include "memory/mirror_index.h"
#include "memory/watches.h"

#include <atomic>

namespace looplift {

inline bool anythingResident() {
  return __atomic_load_n(&looplift_resident, __ATOMIC_ACQUIRE) != 0;
}

enum class HostAccess : std::uint8_t { Read, Write, Overwrite };

class Coherence {
public:
  /// Changes whenever a host access that needed nothing may have come to need something.
  static std::uint64_t epoch() { return growths.load(std::memory_order_relaxed); }
  static void noteGrowth();

  /// Prepares a host access, and reads ahead. Returns a span round it in which accesses of that
  /// kind need nothing in this epoch.
  Span guard(Span span, HostAccess access);
  void hostReads(const ByteSet &set);
  /// The same, but reads ahead if little of the set is stale.
  void hostLoopReads(const ByteSet &set);
  /// The host replaces the bytes, or has read them first.
  void hostOverwrites(const ByteSet &set);
  /// The bytes' object has ended. Returns a span round it where that would change nothing.
  Span release(Span span);
  /// Makes the host current and stops trusting the device's copy.
  void withdraw(const ByteSet &set);
  /// May be called by several threads at once.
  [[nodiscard]] bool anyDirty(const ByteSet &set) const;
  [[nodiscard]] bool anyValid(const ByteSet &set) const;

  void writeBackAll();
  /// Drops every mirror and watch, dirty or not.
  void forgetAll();

  /// Begins a launch: mirrors that it uses are not evicted.
  void beginLaunch();
  void use(Mirror &mirror) const { mirror.lastUse = launchNumber; }
  [[nodiscard]] bool inUse(const Mirror &mirror) const { return mirror.lastUse == launchNumber; }
  /// Evicts mirrors if it must. Null if that is not enough.
  DeviceBlock allocate(double size);
  /// Drops a mirror without writing it back.
  void retire(const std::shared_ptr<Mirror> &mirror);
  /// Gives a dormant mirror memory again. False if there is none, or another has taken its place.
  bool wake(const std::shared_ptr<Mirror> &mirror);

  MirrorIndex mirrors;
  /// Outdated by a write or a release: pointer tables, and what an inspector read.
  Watches contents;
  /// Outdated by a release: bytes that were found readable.
  Watches lifetimes;

private:
  void applyReleases();
  bool forget(const ByteSet &ended);
  void putToSleep(Mirror &mirror);

  /// Blocks that have been freed and not yet forgotten: the rows of a large array go in one pass.
  std::vector<Span> released;
  int releasesInARow = 0;
  static inline constinit std::atomic<std::uint64_t> growths = 1;
  std::uint64_t launchNumber = 1;
};

} // namespace looplift

#endif
