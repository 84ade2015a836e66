// Chooses the side, by the clock, for sites that give the same bits on both.
//
// A program begins on the host, where each site and the host code after it are timed. Once the
// device promises enough, a trial begins: each site runs on its quicker side, and data stays
// resident. If the trial as a whole loses to the host's times, everything returns to the host, and
// the next one has to wait. Each thread chooses for itself. All times are seconds.
#ifndef LOOPLIFT_COST_TIMED_CHOICE_H
#define LOOPLIFT_COST_TIMED_CHOICE_H

#include "cost/foresight.h"
#include "cost/site_times.h"
#include "cost/trial.h"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

namespace looplift {

/// The time, less what loading kernels has taken.
double workingTime();

class TimedChoice {
public:
  using Clock = double (*)();

  constexpr explicit TimedChoice(Clock clock = workingTime) : clock(clock) {}

  // A run of a site is weigh(), and then either noteDeclined() and, after its text, noteEnd(); or
  // noteAttempt(), noteSupplied() and noteLaunched(). An attempt may be declined at any point.

  /// If the device is not ready, any answer but Host is worth waiting for it.
  Side weigh(const Site &site, const Work &work, bool deviceIsReady);
  /// Whether the attempt in hand is timed. Then the device must be idle when it begins and ends.
  [[nodiscard]] bool timesAttempt() const { return asked.times != nullptr && asked.timed; }
  void noteAttempt();
  /// It starts again with a larger capacity. No later trial pays for that, so it is no loss.
  void noteLearned();
  /// Its data is on the device, and so many bytes of it nowhere else.
  void noteSupplied(double deviceOwns);
  /// What the device holds after it, and its site. To come by more than ever is paid for only once,
  /// as when a site has a list and work arrays for each part of a mesh.
  void noteKept(std::size_t deviceBytes, std::size_t inspections);
  void noteLaunched();
  void noteDeclined();
  /// As looplift_end_site().
  void noteEnd(int token);
  /// The texts that have begun will never end.
  void forgetTexts() { textCount = 0; }

  /// Sites have run since the last one without being weighed.
  void noteSitesLeftOut() { restEnds = std::max(restEnds, clock()); }
  /// Host code has called the runtime very often.
  void noteBusy();
  /// Round a copy or a wait for host code.
  void beginService();
  void endService();
  /// True once, when a trial has ended: then everything must return to the host.
  bool givesUp();
  /// That is done.
  void noteReturned();

  [[nodiscard]] bool isInTrial() const { return inTrial; }
  /// Whether the work so far justifies starting the device in the background.
  [[nodiscard]] bool wantsDevice() const { return wanted; }
  /// Of the site just left to the host: whether the device has been tried, and was slower.
  [[nodiscard]] bool hasLost() const { return lost; }
  /// The same: whether it is left so early that to ask takes a good part of its time.
  [[nodiscard]] bool endsAtOnce() const { return atOnce; }
  /// The same: whether there is no point in weighing the sites within it.
  [[nodiscard]] bool standsForAll() const { return forAll; }
  /// For how long the sites need not ask, if such a rest has just begun; or zero, if it has just
  /// been cut short.
  std::optional<double> takeRest() { return std::exchange(newRest, {}); }

  /// Frees its memory, and begins afresh.
  void reset();

  Foresight foresight;

private:
  struct Sites;
  /// A run of a site, since it was weighed or its text began.
  struct Run {
    SiteTimes *times = nullptr;
    Work work;
    double began = 0;
    Side side = Side::Host;
    bool timed = false;
    bool attempted = false;
    bool standsForAll = false;
    /// Later runs will find ready what it has sent, allocated or inspected.
    bool setsUp = false;
    /// The time to send its data, or to fetch it.
    double copying = 0;
    /// As they were when its text began.
    int depth = 0;
    std::uint64_t launches = 0;
    double hostTime = 0;
    double gained = 0;
    /// The trial that has been given its time in advance.
    unsigned credited = 0;
  };
  static constexpr int deepest = 8;

  SiteTimes &timesOf(const Site &site, const Work &work);
  Side weighUntimed();
  bool shouldTry(const SiteTimes &times, const Work &work, double time, bool deviceIsReady);
  void considerRest(double time);
  void joinTrial(SiteTimes &times, const Work &work, double time);
  void endGap(double time);
  void beginGap(SiteTimes &after, double time);
  [[nodiscard]] bool isCredited() const;
  void credit(double seconds);
  void review();
  void finish(const Run &run, double time);

  Clock clock;
  Sites *sites = nullptr;
  Run asked;
  std::array<Run, deepest> texts;
  int textCount = 0;
  /// The site that the host code in hand follows, if that is being timed, and since when.
  SiteTimes *gapAfter = nullptr;
  double gapBegan = 0;

  double firstSeen = 0;
  /// What all that a trial has done would have taken the host.
  double hostTime = 0;
  std::uint64_t launches = 0;
  unsigned untimedRuns = 0;
  /// The most that one site has touched.
  double mostBytes = 0;
  /// The foresight's gain when the last trial ended, and what it saw ahead when this one began.
  double gainedThen = 0;
  double ahead = 0;

  Trial trial;
  unsigned trials = 0;
  bool inTrial = false;
  bool mustReturn = false;
  /// Trials in a row that have lost, and when the next may begin.
  int failures = 0;
  double nextTrial = 0;
  double returnBegan = 0;

  std::optional<double> newRest;
  /// A gap that begins before this may hold sites that did not ask.
  double restEnds = 0;
  /// Since when the sites' gains have been watched, and the foresight's gain then.
  double watchBegins = 0;
  double gainedBeforeWatch = 0;

  bool wanted = false;
  bool lost = false;
  bool forAll = false;
  bool atOnce = false;
};

inline constinit thread_local TimedChoice timedChoice;

/// While it lives, the runtime copies or waits for host code.
struct Service {
  Service() { timedChoice.beginService(); }
  Service(const Service &) = delete;
  Service &operator=(const Service &) = delete;
  ~Service() { timedChoice.endService(); }
};

} // namespace looplift

#endif
