// Host bytes that a party without guards may read or write at any time.
//   MPI_Win_create(halo, ...);       // other ranks now store into it
// They are on the device only during a launch, and only what its kernels changed is written back.
#ifndef LOOPLIFT_MEMORY_SHARING_H
#define LOOPLIFT_MEMORY_SHARING_H

#include "support/byte_set.h"

#include <atomic>

namespace looplift {

/// Its members need the runtime's lock, except the static ones.
class Sharing {
public:
  /// Changes whenever an answer of partOf() may have.
  static std::uint64_t epoch() { return changes.load(std::memory_order_relaxed); }
  static void reconsider() { ++changes; }
  /// False only if end() would do nothing.
  static bool mayEnd(Span span) {
    return span.begin < declaredEnd.load(std::memory_order_relaxed) &&
           span.end > declaredBegin.load(std::memory_order_relaxed);
  }
  static bool anyDeclared() { return mayEnd(allMemory); }

  /// As looplift_share().
  void declare(Span span);
  /// The bytes' object has ended.
  void end(Span span);
  ByteSet partOf(const ByteSet &set);

private:
  void noteChange();

  ByteSet declared;
  static inline constinit std::atomic<Address> declaredBegin = 0;
  static inline constinit std::atomic<Address> declaredEnd = 0;
  static inline constinit std::atomic<std::uint64_t> changes = 1;
};

} // namespace looplift

#endif
