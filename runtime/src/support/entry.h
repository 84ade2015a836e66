// The runtime's one lock. While a thread holds it, the program cannot tell that the runtime runs:
// `errno` is put aside, floating-point traps are off, and signal handlers wait. The wrapped `free`
// knows that a block is the runtime's own.
#ifndef LOOPLIFT_SUPPORT_ENTRY_H
#define LOOPLIFT_SUPPORT_ENTRY_H

#include "support/floating_point.h"

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <mutex>

namespace looplift {

class Entry {
public:
  Entry() { enter(); }
  Entry(const Entry &) = delete;
  Entry &operator=(const Entry &) = delete;
  ~Entry() { leave(); }

  static void enter() {
    if (depth++ > 0)
      return;
    std::atomic_signal_fence(std::memory_order_seq_cst);
    savedErrno = errno;
    traps = enabledTraps();
    if (traps != 0) [[unlikely]]
      disableTraps(traps);
    mutex.lock();
  }
  static void leave() {
    if (depth > 1) {
      --depth;
      return;
    }
    mutex.unlock();
    if (traps != 0) [[unlikely]]
      enableTraps(traps);
    errno = savedErrno;
    std::atomic_signal_fence(std::memory_order_seq_cst);
    depth = 0;
    std::atomic_signal_fence(std::memory_order_seq_cst);
    if (postponed.load(std::memory_order_relaxed) != 0) [[unlikely]]
      deliverPostponed();
  }
  static bool isInside() { return depth > 0; }
  /// Whether the program has floating-point traps enabled on this thread.
  static bool programTraps() { return (isInside() ? traps : enabledTraps()) != 0; }
  static bool postponesSignals() { return isInside() || postponed != 0; }
  /// From a handler: leaves its signal pending and blocked, until this thread leaves.
  static void postpone(int signal, siginfo_t *info, ucontext_t *interrupted);
  /// Marks a thread of the runtime's own, for all its life.
  static void adoptHelper() { depth = 1; }
  /// In a forked child, the thread that held the lock does not exist.
  static void unlockAfterFork() { new (&mutex) std::mutex; }

private:
  static void deliverPostponed();

  static inline constinit std::mutex mutex;
  static inline constinit thread_local int depth = 0;
  static inline constinit thread_local int savedErrno = 0;
  static inline constinit thread_local unsigned traps = 0;
  /// One bit for each signal.
  static inline constinit thread_local std::atomic<std::uint64_t> postponed = 0;
};

/// The one T of this runtime. It is never destroyed, because the program's destructors may need it.
template <class T> T &instance() {
  alignas(T) static char storage[sizeof(T)];
  static T *const object = new (storage) T;
  return *object;
}

} // namespace looplift

#endif
