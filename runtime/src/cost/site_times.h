// What the clock has shown of one site at about one size, and which side that makes the quicker.
// All times are seconds.
#ifndef LOOPLIFT_COST_SITE_TIMES_H
#define LOOPLIFT_COST_SITE_TIMES_H

#include "cost/estimates.h"

#include <atomic>

namespace looplift {

/// Of the latest samples. The first is dropped when the second comes, since its pages were fresh.
class RunningMean {
public:
  void add(double sample);
  [[nodiscard]] double value() const { return mean; }
  [[nodiscard]] int samples() const { return count; }

private:
  double mean = 0;
  int count = 0;
};

class SiteTimes {
public:
  /// Counts a run. False if the site is so quick that reading the clock would slow it.
  bool isWorthTiming();
  [[nodiscard]] bool isTimedOnHost() const { return host.samples() > 0; }
  /// A guess, and a low one, until it has been timed.
  [[nodiscard]] double onHost(const Work &work) const;
  /// Of one run on the device, with its data there.
  [[nodiscard]] double gain(const Work &work) const;
  [[nodiscard]] bool hasLost(const Work &work) const {
    return debt > 0 || (device > 0 && gain(work) <= 0);
  }
  /// Whether the host is done before a few guards, or the asking, could matter.
  [[nodiscard]] bool endsAtOnce() const;
  /// Whether the sites in its text should be weighed in this run. To ask may double its time.
  [[nodiscard]] bool needsInnerSites() const;
  /// While other sites run on the device.
  [[nodiscard]] Side bestSide(const Work &work) const;

  /// `fetching`: what it took to make the host current first.
  void noteHostRun(const Work &work, double seconds, double fetching);
  /// The launch code has taken so long to find that it cannot launch.
  void noteFailedLaunch(const Work &work, double seconds);

  /// Everything that it needs on the device is yet to be sent.
  void beginTrial();
  [[nodiscard]] bool isFirstLaunch() const { return launches == 0; }
  /// To time a launch takes a wait before and after it, so few are timed.
  [[nodiscard]] bool timesNextLaunch() const { return launches >= nextTimed; }
  void noteLaunch() { ++launches; }
  /// `supplying`: its inspector, walks, allocations and uploads, unless later launches are spared
  /// those.
  void noteTimedLaunch(const Work &work, double supplying, double kernels);

  /// The threads that run the site. They have a core each, but take turns on the device.
  std::atomic<int> *users = nullptr;
  /// From the site's end to the next timed site, with nothing resident.
  RunningMean gap;
  /// Whether the sites in its text promised a gain when they were last weighed.
  bool innerSitesGain = true;
  /// The latest trial that the site took part in, and the one after which its gap was last timed.
  unsigned trial = 0;
  unsigned gapAfterTrial = 0;
  /// The bytes that the host would have had to fetch for the last timed launch. A few cells that
  /// lie all over an array take the whole of it.
  double deviceOwns = 0;
  /// The most that the site has kept in this trial.
  std::size_t mostInspections = 0;

private:
  [[nodiscard]] double copiesOnHost(const Work &work) const;

  /// For each counted operation. Zero: not timed.
  RunningMean host;
  double device = 0;
  double lastHostRun = 0;
  unsigned runs = 0;
  std::uint64_t launches = 0;
  std::uint64_t nextTimed = 0;
  /// Timed launches in a row that have lost to the host, their time, and how much they lost.
  int losses = 0;
  double lastLaunch = 0;
  double lost = 0;
  /// What it has lost on the device. It stays on the host until a small share of its time there has
  /// repaid that.
  double debt = 0;
  double repaid = 0;
};

} // namespace looplift

#endif
