#include "ir/Parallel.h"

#include <llvm/Support/Threading.h>
#include <llvm/Support/thread.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <optional>
#include <vector>

namespace looplift::ir {

void forEachInParallel(std::size_t count, llvm::function_ref<void(std::size_t)> work) {
  constexpr std::optional<unsigned> stackBytes = 64U << 20U;
  std::vector<std::exception_ptr> failures(count);
  std::atomic<std::size_t> next = 0;
  const auto drain = [&] {
    for (std::size_t index = next++; index < count; index = next++) {
      try {
        work(index);
      } catch (...) {
        failures[index] = std::current_exception();
      }
    }
  };
  // This thread only waits, so that no outcome depends on which stack the work ran on.
  const std::size_t cores = llvm::hardware_concurrency().compute_thread_count();
  std::vector<llvm::thread> threads;
  while (threads.size() < std::min(count, cores))
    threads.emplace_back(stackBytes, drain);
  for (llvm::thread &thread : threads)
    thread.join();
  for (const std::exception_ptr &failure : failures)
    if (failure)
      std::rethrow_exception(failure);
}

} // namespace looplift::ir
