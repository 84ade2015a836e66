#include "support/parallel.h"

#include "support/entry.h"
#include "support/settings.h"

#include <algorithm>
#include <atomic>
#include <sched.h>
#include <system_error>
#include <vector>

namespace looplift {

unsigned availableThreads() {
  cpu_set_t cores;
  const int count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
  return static_cast<unsigned>(std::clamp<std::int64_t>(settings.mostThreads, 1, count));
}

BlockedSignals::BlockedSignals() {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
}

BlockedSignals::~BlockedSignals() { pthread_sigmask(SIG_SETMASK, &before, nullptr); }

std::thread startHelper(std::function<void()> work) {
  const BlockedSignals blocked;
  try {
    return std::thread([work = std::move(work)] {
      Entry::adoptHelper();
      work();
    });
  } catch (const std::system_error &) {
    return {};
  }
}

void forEachInParallel(std::size_t count, unsigned threads,
                       const std::function<void(std::size_t, unsigned)> &work) {
  std::atomic<std::size_t> next = 0;
  const auto drain = [&](unsigned thread) {
    for (std::size_t item = next++; item < count; item = next++)
      work(item, thread);
  };
  std::vector<std::thread> helpers;
  for (unsigned thread = 1; thread < std::min<std::size_t>(threads, count); ++thread)
    helpers.push_back(startHelper([&drain, thread] { drain(thread); }));
  drain(0);
  for (std::thread &helper : helpers)
    if (helper.joinable())
      helper.join();
}

} // namespace looplift
