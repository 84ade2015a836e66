// What the emulator shows of its work, to the checks of `looplift build --audit`.
#ifndef LOOPLIFT_BACKEND_EMULATOR_OBSERVER_H
#define LOOPLIFT_BACKEND_EMULATOR_OBSERVER_H

#include "looplift/device/device.h"
#include "support/byte_set.h"

namespace looplift::emulator {

/// A turn is one thread's run up to its next barrier, or its end. A launch numbers its turns from
/// 1. In a round, each thread of a block has one.
struct Turn {
  std::uint32_t number = 0;
  std::uint32_t firstOfBlock = 0;
  std::uint32_t firstOfRound = 0;
  /// The thread's locals lie below this.
  Address stackTop = 0;
  Ordering ordering = Ordering::Plain;
};

/// Null unless this thread of the host is running a kernel's code.
inline constinit thread_local Turn *currentTurn = nullptr;

/// Spans are of device memory.
class Observer {
public:
  virtual ~Observer() = default;
  /// All that kernels have done so far comes before all that they will do.
  virtual void synchronised() = 0;
  /// The running thread loads the bytes, among others that it does not use.
  virtual void loaded(Span span) = 0;
  /// The runtime has given the bytes new contents.
  virtual void replaced(Span span) = 0;
  /// The runtime has read the bytes in a kernel's place.
  virtual void consulted(Span span) = 0;
  /// The bytes have been stored over the host's.
  virtual void fetched(Span span) = 0;
};

inline constinit Observer *observer = nullptr;

inline void tell(void (Observer::*event)(Span), const char *memory, std::size_t size) {
  if (observer != nullptr)
    (observer->*event)(Span::of(memory, size));
}

} // namespace looplift::emulator

#endif
