#include "cost/cost_model.h"

#include "support/floating_point.h"
#include "support/settings.h"

#include <algorithm>
#include <atomic>
#include <ctime>

__thread unsigned long looplift_due_tests = ~0UL;
__thread long looplift_least_work = 0;
__thread enum looplift_period looplift_host_only = looplift_no_period;

namespace looplift {
namespace {

// In seconds. The host's are those of vectorised code on a fast core, so that a short run is never
// taken for a long one.
constexpr double hostOperation = 0.06e-9;
constexpr double hostByte = 0.02e-9;
/// To fault in a byte of fresh memory.
constexpr double freshByte = 0.15e-9;
constexpr double threadOperation = 2e-9;
constexpr double deviceByte = 1e-12;
constexpr double launchLatency = 3e-6;
constexpr double waitLatency = 10e-6;
constexpr double copiedByte = 0.06e-9;
constexpr double deviceThreads = 5000;

/// The device is started once it would have saved this much.
constexpr double shortRun = 0.25;
/// The host works on for this long while it starts, unless much more work is foreseen.
constexpr double headStart = 0.1;
constexpr double startUp = 0.4;
/// Losses that are borne before the data goes back to the host.
constexpr double tolerableLoss = 0.02;
/// A nest that takes this long shows that the arrays are worth a device.
constexpr double largeNest = 0.02;
/// One that takes this long in a loop's first trip is expected in every trip.
constexpr double steadyNest = 0.01;
constexpr double maxCaution = 1e6;
constexpr unsigned manyBriefRuns = 256;

double hostTime(const Work &work) {
  return work.operations * hostOperation + work.bytes * hostByte;
}

double roundTrip(double bytes) { return 2 * (bytes * copiedByte + waitLatency); }

double gainOf(const Work &work) {
  const double device =
      work.launches * launchLatency + (work.waits ? waitLatency : 0) + work.bytes * deviceByte +
      work.operations * threadOperation / std::clamp(work.threads, 1.0, deviceThreads);
  const bool copiesEachTime = std::atomic_ref(settings.allShared).load(std::memory_order_relaxed);
  return hostTime(work) - device - (copiesEachTime ? roundTrip(work.bytes) : 0);
}

} // namespace

Side CostModel::weigh(const Work &work, bool enclosing) {
  double gain = gainOf(work);
  // The sites within an enclosing one may leave some of its work over, or all of it.
  const bool isNew = counted < work.operations / 2 || (enclosing && work.operations >= enclosed);
  counted = std::max(counted - work.operations, 0.0);
  if (gain <= 0)
    return started && -gain < roundTrip(work.bytes) ? Side::WithData : Side::Host;
  gain += firstTouch(work.bytes);
  if (isNew) {
    forgone += gain;
    balance += gain;
    looplift_due_tests = ~0UL;
  }
  if (onDevice && balance < -tolerableLoss - roundTrip(work.bytes))
    noteAllForgotten();
  if (onDevice || shouldMove(work, gain)) {
    looplift_least_work = briefRuns = 0;
    return Side::Device;
  }
  if (enclosing && isNew)
    counted = enclosed = work.operations;
  else if (enclosing)
    counted += work.operations;
  return Side::Host;
}

/// Large arrays show that a run is not short: this site or an earlier loop has to fault them in.
double CostModel::firstTouch(double bytes) {
  const double fresh = std::max(bytes - mostBytes, 0.0);
  mostBytes += fresh;
  return fresh * freshByte;
}

bool CostModel::tiresOf(const Work &work) {
  if (work.operations >= double{looplift_brief_work})
    return false;
  briefRuns = std::min(briefRuns + 1, manyBriefRuns);
  return briefRuns == manyBriefRuns;
}

void CostModel::noteTest(unsigned test, unsigned tests, looplift_side side, double value) {
  if (foresight.report(test, tests, side, value, forgone))
    looplift_due_tests &= ~(1UL << test % Foresight::allTests);
}

void CostModel::noteTrip(unsigned loop, double tripsLeft) {
  noteTest(loop * Foresight::testsOfALoop, 1, looplift_lower, 0);
  noteTest(loop * Foresight::testsOfALoop, 1, looplift_upper, tripsLeft);
}

bool CostModel::shouldMove(const Work &work, double gain) {
  const double repeats = hostTime(work) >= steadyNest ? foresight.tripsAfterFirst() : 0;
  const double foreseen =
      caution == 1 ? std::max(foresight.gainAhead(), repeats * gainOf(work)) : 0;
  if (balance + foreseen < roundTrip(work.bytes) * caution)
    return false;
  wanted = wanted || forgone + foreseen >= shortRun;
  started = started || forgone >= shortRun + headStart || gain + foreseen >= startUp;
  if (started) {
    onDevice = true;
    balance = gain;
  }
  return started;
}

void CostModel::noteDownload(double bytes) { balance -= roundTrip(bytes); }

void CostModel::noteAllForgotten() {
  if (onDevice)
    caution = balance < 0 ? std::min(4 * caution, maxCaution) : 1;
  onDevice = false;
  balance = 0;
}

bool isLargeInLongRun(const Work &work) {
  return hostTime(work) >= largeNest &&
         hostTime(work) + (work.bytes * freshByte) +
                 (static_cast<double>(std::clock()) / CLOCKS_PER_SEC) >=
             shortRun;
}

bool wouldGain(const Work &work) { return gainOf(work) > 0; }

bool isOneOfManyBriefRuns(const Work &work) {
  if (settings.offload == Offload::Always || !costModel.tiresOf(work))
    return false;
  if (!settings.counts() && !settings.check)
    looplift_least_work = looplift_brief_work;
  return true;
}

namespace {

/// A forecast may overflow, and where the program would notice, no nest launches anyway.
bool mayForecast() { return enabledTraps() == 0 && !settings.testsExceptions; }

} // namespace
} // namespace looplift

void looplift_approach(int test, int tests, looplift_side side, double value) {
  if (looplift::mayForecast())
    looplift::costModel.noteTest(test, tests, side, value);
}

void looplift_foresee(int loop, double trips_left) {
  if (looplift::mayForecast())
    looplift::costModel.noteTrip(loop, trips_left);
}
