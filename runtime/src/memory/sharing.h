// Host bytes that a party without guards may read or write at any time: those that the program has
// declared, and shared mappings.
//   MPI_Win_create(halo, ...);       // other ranks now store into it
// They are on the device only during a launch, and only what its kernels changed is written back.
#ifndef LOOPLIFT_MEMORY_SHARING_H
#define LOOPLIFT_MEMORY_SHARING_H

#include "memory/mappings.h"

#include <atomic>

namespace looplift {

/// The hull of a set, for threads without the runtime's lock.
class AtomicHull {
public:
  void cover(const ByteSet &set) {
    begin = set.hull().begin;
    end = set.hull().end;
  }
  [[nodiscard]] bool overlaps(Span span) const {
    return span.end > begin.load(std::memory_order_relaxed) &&
           span.begin < end.load(std::memory_order_relaxed);
  }

private:
  std::atomic<Address> begin = 0;
  std::atomic<Address> end = 0;
};

/// Its members need the runtime's lock, except the static ones.
class Sharing {
public:
  /// Changes whenever it may have changed who can reach some bytes, or how long they last.
  static std::uint64_t epoch() { return changes.load(std::memory_order_acquire); }
  static void reconsider() { ++changes; }
  /// After a call that may have made a shared mapping, or has ended the mappings of a span.
  static void noteMapping();
  static void noteUnmapping(Span span);
  /// False only if end() would do nothing.
  static bool mayEnd(Span span) { return declaredHull.overlaps(span); }
  static bool anyDeclared() { return mayEnd(allMemory); }

  /// As looplift_share().
  void declare(Span span);
  /// The bytes' object has ended.
  void end(Span span);
  /// As looplift_keep_only(), and its end.
  void keepOnly(Span span);
  void keepAll();
  ByteSet partOf(const ByteSet &set);
  /// Asks the kernel again only after noteMapping().
  const Mappings &mappings();

private:
  ByteSet declared;
  ByteSet notKept;
  Mappings known;
  static inline constinit AtomicHull declaredHull;
  static inline constinit AtomicHull mappedHull;
  static inline constinit std::atomic<bool> mappingsAreKnown = false;
  static inline constinit std::atomic<std::uint64_t> changes = 1;
};

} // namespace looplift

#endif
