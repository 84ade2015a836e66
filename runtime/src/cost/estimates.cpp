#include "cost/estimates.h"

#include "support/parallel.h"
#include "support/settings.h"

#include <algorithm>
#include <atomic>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" __attribute__((weak, visibility("default"))) int omp_get_max_threads();

namespace looplift::estimate {
namespace {

// Vectorised code on a fast core, and scalar code that waits for each result.
constexpr double hostOperation = 0.06e-9;
constexpr double slowHostOperation = 1e-9;
constexpr double hostByte = 0.02e-9;
constexpr double freshByte = 0.15e-9;

// A small card: `double` at 1/64 of its rate, 200 GB/s of memory and a link of 6 GB/s.
constexpr double threadOperation = 8e-9;
constexpr double deviceThreads = 2000;
constexpr double deviceByte = 5e-12;
constexpr double copiedByte = 1 / 6e9;
constexpr double launchLatency = 4e-6;
constexpr double waitLatency = 10e-6;
/// Processes take turns on a device, and each turn takes this long.
constexpr double turnLatency = 100e-6;

constinit thread_local int team = 0;

double otherRanks() { return static_cast<double>(settings.ranksOfDevice - 1); }

/// Processes that share a device start and end partly one after another.
double startsInARow() { return 1 + (otherRanks() / 2); }

/// Many cores would beat a small card, but seldom have one beside them. Only the clock can tell.
double sizeOfCard(const Work &work) {
  constexpr double coresOfSmallCard = 2;
  constexpr double largest = 8;
  return work.team ? std::clamp(hostThreads() / coresOfSmallCard, 1.0, largest) : 1;
}

} // namespace

double shortRun() { return 0.25 * startsInARow(); }

double startUp() { return 0.4 * startsInARow(); }

double onHost(const Work &work) {
  return ((work.operations * hostOperation) + (work.bytes * hostByte)) /
         (work.team ? hostThreads() : 1);
}

double onDevice(const Work &work, double hostSeconds) {
  const double uncounted =
      std::max(hostSeconds / (std::max(work.operations, 1.0) * slowHostOperation), 1.0);
  const double computing = (work.operations + work.repeated) * uncounted * threadOperation /
                           std::clamp(work.threads, 1.0, deviceThreads);
  const double kernels = std::max(computing, (work.bytes + work.scratch) * deviceByte) /
                         (hostSeconds > 0 ? sizeOfCard(work) : 1);
  const bool copiesEachTime = std::atomic_ref(settings.allShared).load(std::memory_order_relaxed);
  return (work.launches * launchLatency) + (work.waits ? waitLatency : 0) + kernels +
         (otherRanks() * (kernels + turnLatency)) + (copiesEachTime ? roundTrip(work.bytes) : 0);
}

double inspection(const Work &work, double hostSeconds) {
  return hostSeconds * (work.team ? hostThreads() : 1) * work.inspected /
         std::max(work.operations, 1.0);
}

double roundTrip(double bytes) { return 2 * ((bytes * copiedByte) + waitLatency); }

double firstTouch(double bytes) { return bytes * freshByte; }

int hostThreads() {
  if (team > 0)
    return team;
  if (omp_get_max_threads != nullptr)
    return omp_get_max_threads();
  // The team is then that of a parallel algorithm.
  static const int cores = static_cast<int>(availableThreads());
  return cores;
}

void setTeam(int threads) { team = threads; }

} // namespace looplift::estimate
