// Short-lived helper threads, for walks and transfers of large arrays. None outlives its call.
#ifndef LOOPLIFT_SUPPORT_PARALLEL_H
#define LOOPLIFT_SUPPORT_PARALLEL_H

#include <csignal>
#include <cstddef>
#include <functional>
#include <thread>

namespace looplift {

/// The threads that this process may usefully run at once, within LOOPLIFT_THREADS.
unsigned availableThreads();

/// A thread that is started meanwhile takes none of the program's signals.
class BlockedSignals {
public:
  BlockedSignals();
  BlockedSignals(const BlockedSignals &) = delete;
  BlockedSignals &operator=(const BlockedSignals &) = delete;
  ~BlockedSignals();

private:
  sigset_t before;
};

/// A thread that takes none of the program's signals, and whose frees are the runtime's own.
/// Not joinable if none could be started.
std::thread startHelper(std::function<void()> work);

/// Calls `work(item, thread)` for each item below `count`, on at most `threads` threads. The caller
/// is thread 0.
void forEachInParallel(std::size_t count, unsigned threads,
                       const std::function<void(std::size_t, unsigned)> &work);

} // namespace looplift

#endif
