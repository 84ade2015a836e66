#include "launch/cost_model.h"

#include <algorithm>

namespace looplift {
namespace {

// In seconds. The host's are those of vectorised code on a fast core, so that a short run is never
// taken for a long one.
constexpr double hostOperation = 0.06e-9;
constexpr double hostByte = 0.02e-9;
constexpr double threadOperation = 2e-9;
constexpr double deviceByte = 1e-12;
constexpr double launchLatency = 3e-6;
constexpr double waitLatency = 10e-6;
constexpr double copiedByte = 0.1e-9;
constexpr double deviceThreads = 5000;

/// The device is started once it would have saved this much.
constexpr double shortRun = 0.25;
/// The host works on for this long while it starts, unless much more work is foreseen.
constexpr double headStart = 0.1;
constexpr double startUp = 0.4;
/// Losses that are borne before the data goes back to the host.
constexpr double tolerableLoss = 0.02;
constexpr double maxCaution = 1e6;

double gainOf(const Work &work) {
  const double host = work.operations * hostOperation + work.bytes * hostByte;
  const double device =
      work.launches * launchLatency + (work.waits ? waitLatency : 0) + work.bytes * deviceByte +
      work.operations * threadOperation / std::clamp(work.threads, 1.0, deviceThreads);
  return host - device;
}

double roundTrip(double bytes) { return 2 * (bytes * copiedByte + waitLatency); }

} // namespace

Side CostModel::weigh(const Work &work, bool enclosing) {
  const double gain = gainOf(work);
  // The sites within an enclosing one may leave a little of its work over.
  const bool isNew = counted < work.operations / 2;
  counted = std::max(counted - work.operations, 0.0);
  if (gain <= 0)
    return started && -gain < roundTrip(work.bytes) ? Side::WithData : Side::Host;
  if (isNew) {
    forgone += gain;
    balance += gain;
  }
  if (onDevice && balance < -tolerableLoss - roundTrip(work.bytes))
    noteAllForgotten();
  if (onDevice || shouldMove(work, gain))
    return Side::Device;
  if (enclosing)
    counted += work.operations;
  return Side::Host;
}

bool CostModel::shouldMove(const Work &work, double gain) {
  const double foreseen = caution == 1 ? gain * std::max(work.repeats - 1, 0.0) : 0;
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

} // namespace looplift
