#include "cost/site_times.h"

#include <algorithm>

namespace looplift {
namespace {

constexpr int samplesOfMean = 32;
/// The host may be so much quicker than its guess, or its first run.
constexpr double firstTimesErrBy = 4;
/// What happens only once, such as the sampling of the sites within, may take this long.
constexpr double longestFirstRun = 0.02;
/// A quicker site is timed only once in many runs.
constexpr double quickRun = 10e-6;
constexpr double instantRun = 2e-6;
constexpr unsigned manyRuns = 1024;
constexpr unsigned runsOfRecheck = 128;
/// The part of its time on the host that a site may lose by trying the device again.
constexpr double shareOfTrials = 0.01;
/// A loss is believed after so many launches, or if it comes to so much.
constexpr int fewLosses = 3;
constexpr double clearLoss = 0.03;
/// A site that has never run may lose this much to follow its data, whose extent is yet unknown.
constexpr double slightLoss = 1e-3;
/// No link is so quick that an upload takes only this share of the guess for a copy.
constexpr double slightShare = 0.01;
/// The device's time between two timed launches of a site grows up to this.
constexpr double longestUntimed = 0.1;

} // namespace

void RunningMean::add(double sample) {
  count = std::min(count + 1, samplesOfMean);
  mean += (sample - mean) / std::max(count - 1, 1);
}

bool SiteTimes::isWorthTiming() {
  return ++runs % manyRuns == 0 || !isTimedOnHost() || lastHostRun >= quickRun;
}

bool SiteTimes::endsAtOnce() const { return isTimedOnHost() && lastHostRun < instantRun; }

bool SiteTimes::needsInnerSites() const { return innerSitesGain || runs % runsOfRecheck == 0; }

double SiteTimes::onHost(const Work &work) const {
  return isTimedOnHost() ? host.value() * work.operations : estimate::onHost(work);
}

double SiteTimes::gain(const Work &work) const {
  double seconds = onHost(work);
  if (host.samples() == 1 && seconds < longestFirstRun)
    seconds = std::min(seconds, estimate::onHost(work));
  const double alone = device > 0 ? device * work.operations : estimate::onDevice(work, seconds);
  const double onDevice = alone * users->load(std::memory_order_relaxed);
  // Wide vectors beat the guess, and a first run has fresh pages and weighs the sites within.
  const double least = host.samples() > 1 ? seconds : seconds / firstTimesErrBy;
  const double gained = (least > onDevice ? seconds : least) - onDevice;
  return debt > 0 ? std::min(gained, 0.0) : gained;
}

Side SiteTimes::bestSide(const Work &work) const {
  if (debt > 0)
    return Side::Host;
  // A site that has not run before may never run again, and pay for its inspector.
  const double once = runs == 1 ? estimate::inspection(work, onHost(work)) : 0;
  const double gained = gain(work) - once;
  if (gained > 0 || losses > 0)
    return Side::Device;
  const double stake = std::max(copiesOnHost(work), runs == 1 ? slightLoss : 0);
  return -gained < stake ? Side::WithData : Side::Host;
}

double SiteTimes::copiesOnHost(const Work &work) const {
  return estimate::roundTrip(std::max(work.bytes, deviceOwns));
}

void SiteTimes::noteHostRun(const Work &work, double seconds, double fetching) {
  // One run in which the thread lost its core must not make the host look slow.
  host.add((isTimedOnHost() ? std::min(seconds, 2 * onHost(work)) : seconds) / work.operations);
  lastHostRun = onHost(work);
  if (!hasLost(work))
    return;
  // What the host fetches in every run, the device will ask for again.
  repaid += (shareOfTrials * seconds) + (repaid > 0 ? 2 * fetching : 0);
  if (lastLaunch > 0 && lastHostRun > lastLaunch) {
    debt = 0;
  } else if (repaid > std::max(debt, -gain(work))) {
    debt = device = 0;
    beginTrial();
  }
}

void SiteTimes::noteFailedLaunch(const Work &work, double seconds) {
  if (seconds < std::max(shareOfTrials * onHost(work), quickRun))
    return;
  debt = seconds;
  lastLaunch = repaid = 0;
}

void SiteTimes::beginTrial() {
  launches = nextTimed = mostInspections = 0;
  losses = 0;
  lost = 0;
}

void SiteTimes::noteTimedLaunch(const Work &work, double supplying, double kernels) {
  device = kernels / work.operations;
  repaid = 0;
  lastLaunch = kernels + supplying;
  const double loss = lastLaunch - onHost(work);
  // A kernel that is a little slower than the host may still save copies, unless it takes some.
  const double saved = copiesOnHost(work);
  const bool savesCopies =
      loss < saved && lastLaunch - kernels < std::max({loss / 2, quickRun, saved * slightShare});
  const bool loses = loss > 0 && !savesCopies;
  losses = loses ? losses + 1 : 0;
  lost = loses ? lost + loss : 0;
  const auto untimed = static_cast<std::uint64_t>(longestUntimed / std::max(kernels, quickRun));
  nextTimed = launches + 1 + (loses ? 0 : std::min(3 * launches, untimed));
  if (losses >= fewLosses || (lost >= clearLoss && (losses > 1 || kernels > onHost(work)))) {
    debt = lost;
    losses = 0;
    lost = 0;
  }
}

} // namespace looplift
