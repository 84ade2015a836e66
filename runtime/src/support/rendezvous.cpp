#include "support/rendezvous.h"

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <thread>

namespace looplift {
namespace {

using namespace std::chrono_literals;

constexpr int countBits = 16;
/// The count of a meeting that the leader has opened, and that nobody can call off.
constexpr std::uint64_t underWay = (1 << countBits) - 1;
constexpr std::uint64_t never = std::uint64_t{1} << 46;

/// Spins at first, then gives way to other threads, and at last sleeps.
class Patience {
public:
  /// Whether there is any left.
  bool wait() {
    if (++turns < spins)
      return true;
    const auto now = std::chrono::steady_clock::now();
    began = turns == spins ? now : began;
    const int error = errno;
    if (now - began < 20ms)
      std::this_thread::yield();
    else
      std::this_thread::sleep_for(200us);
    errno = error;
    return now - began < 2s;
  }

private:
  static constexpr long spins = 2000;

  long turns = 0;
  std::chrono::steady_clock::time_point began;
};

} // namespace

bool Rendezvous::attend(std::uint64_t meeting, bool leads, int threads) {
  const std::uint64_t empty = meeting << countBits;
  const auto isDue = [&](std::uint64_t seen) { return seen >> countBits == meeting; };
  std::uint64_t seen = state;
  while (!leads && isDue(seen) && !state.compare_exchange_weak(seen, seen + 1)) {
  }
  for (Patience patience; isDue(seen = state);) {
    if (leads && seen == empty + threads - 1) {
      if (state.compare_exchange_strong(seen, empty + underWay))
        return true;
    } else if (!patience.wait() && seen != empty + underWay) {
      const std::uint64_t missed = std::uint64_t{1} << std::min(4 * timeouts, 40U);
      if (state.compare_exchange_strong(seen, (meeting + missed) << countBits))
        ++timeouts;
    }
  }
  return held == meeting + 1;
}

void Rendezvous::dismiss(bool forGood) {
  held = (state >> countBits) + 1;
  state = (forGood ? never : held.load()) << countBits;
}

} // namespace looplift
