// The runtime's one lock. While a thread holds it, `errno` is put aside, and the wrapped `free`
// knows that a block is the runtime's own.
#ifndef LOOPLIFT_SUPPORT_ENTRY_H
#define LOOPLIFT_SUPPORT_ENTRY_H

#include <cerrno>
#include <mutex>

namespace looplift {

class Entry {
public:
  Entry() { enter(); }
  Entry(const Entry &) = delete;
  Entry &operator=(const Entry &) = delete;
  ~Entry() { leave(); }

  static void enter() {
    if (depth++ == 0) {
      savedErrno = errno;
      mutex.lock();
    }
  }
  static void leave() {
    if (--depth == 0) {
      mutex.unlock();
      errno = savedErrno;
    }
  }
  static bool isInside() { return depth > 0; }
  /// Marks a thread of the runtime's own, for all its life.
  static void adoptHelper() { depth = 1; }
  /// In a forked child, the thread that held the lock does not exist.
  static void unlockAfterFork() { new (&mutex) std::mutex; }

private:
  static inline constinit std::mutex mutex;
  static inline constinit thread_local int depth = 0;
  static inline constinit thread_local int savedErrno = 0;
};

/// The one T of this runtime. It is never destroyed, because the program's destructors may need it.
template <class T> T &instance() {
  alignas(T) static char storage[sizeof(T)];
  static T *const object = new (storage) T;
  return *object;
}

} // namespace looplift

#endif
