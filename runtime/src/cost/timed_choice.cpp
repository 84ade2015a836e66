#include "cost/timed_choice.h"

#include "backend/common.h"
#include "support/clock.h"
#include "support/entry.h"
#include "support/settings.h"

#include <algorithm>
#include <bit>
#include <map>
#include <random>
#include <span>
#include <utility>

__thread int looplift_site_depth = 0;

namespace looplift {
namespace {

/// While the device starts, the host goes on with sites that are known to be shorter than this, or
/// are guessed to be far shorter.
constexpr double longRun = 0.05;
constexpr double guessesErrBy = 30;
/// A trial may lose about this much.
constexpr double leastStake = 0.04;
/// After a trial that has lost, the host runs for so many times the loss, and each time twice as
/// long.
constexpr double restAfterLoss = 25;
constexpr int mostDoublings = 10;
/// Sites slow the host's code even while they are declined. If they promise less than this share of
/// the time for which they are watched, they are left out for some times as long.
constexpr double slightGain = 0.02;
constexpr double shortestWatch = 0.01;
constexpr double longestWatch = 0.1;
constexpr double restOfWatch = 4;
constexpr unsigned untimedRunsOfReview = 32;

/// Sizes within a factor of four have about the same time for each operation.
std::uint64_t sizeOf(const Work &work) {
  return std::bit_cast<std::uint64_t>(work.operations) >> 53;
}

/// Each reading is between a microsecond and four seconds after the last.
double randomTime() {
  constexpr unsigned doublings = 23;
  thread_local std::minstd_rand random(settings.randomClock);
  constinit thread_local double time = 0;
  return time += 1e-6 * (1U << random() % doublings);
}

/// A site, and its size.
using SiteKey = std::pair<const Site *, std::uint64_t>;
/// How many of the living threads have run each.
struct Users : std::map<SiteKey, std::atomic<int>> {};

struct ResetAtThreadsEnd {
  ResetAtThreadsEnd() = default;
  ResetAtThreadsEnd(const ResetAtThreadsEnd &) = delete;
  ResetAtThreadsEnd &operator=(const ResetAtThreadsEnd &) = delete;
  ~ResetAtThreadsEnd() { timedChoice.reset(); }
};

} // namespace

struct TimedChoice::Sites : std::map<SiteKey, SiteTimes> {};

double workingTime() {
  return settings.randomClock != 0 ? randomTime() : now() - backend::secondsLoading();
}

void TimedChoice::reset() {
  const Entry entry;
  if (sites != nullptr)
    for (const auto &[key, times] : *sites)
      --*times.users;
  delete sites;
  *this = TimedChoice(clock);
}

SiteTimes &TimedChoice::timesOf(const Site &site, const Work &work) {
  const std::pair key(&site, sizeOf(work));
  if (sites != nullptr)
    if (const auto known = sites->find(key); known != sites->end())
      return known->second;
  const Entry entry;
  if (sites == nullptr) {
    thread_local const ResetAtThreadsEnd atEnd;
    sites = new Sites;
    firstSeen = watchBegins = clock();
  }
  SiteTimes &times = (*sites)[key];
  times.users = &instance<Users>()[key];
  ++*times.users;
  return times;
}

Side TimedChoice::weigh(const Site &site, const Work &work, bool deviceIsReady) {
  lost = forAll = atOnce = false;
  if (estimate::isBrief(work))
    return weighUntimed();
  SiteTimes &times = timesOf(site, work);
  // The launch code has started again, with its inspector.
  if (asked.times == &times && asked.side != Side::Host)
    return asked.side;
  // Few of its runs will ask, so each of those is timed.
  atOnce = work.exits > (inTrial ? Exits::Rare : Exits::None) && times.endsAtOnce();
  if (!times.isWorthTiming() && !atOnce)
    return weighUntimed();
  const double time = clock();
  endGap(time);
  review();
  asked = {.times = &times, .work = work, .began = time};
  if (inTrial)
    asked.side = atOnce ? Side::Host : times.bestSide(work);
  else if (!mustReturn && shouldTry(times, work, time, deviceIsReady))
    asked.side = Side::Device;
  if (inTrial)
    joinTrial(times, work, time);
  else if (asked.side == Side::Host && !mustReturn)
    considerRest(time);
  asked.timed = asked.side != Side::Host && (!inTrial || times.timesNextLaunch());
  lost = times.hasLost(work) || time < nextTrial;
  forAll = asked.standsForAll =
      !times.needsInnerSites() || (!inTrial && (times.gain(work) > 0 || time < nextTrial));
  return asked.side;
}

Side TimedChoice::weighUntimed() {
  asked.times = nullptr;
  if (inTrial && ++untimedRuns % untimedRunsOfReview == 0)
    noteBusy();
  return inTrial ? Side::WithData : Side::Host;
}

bool TimedChoice::shouldTry(const SiteTimes &times, const Work &work, double time,
                            bool deviceIsReady) {
  const double gain = times.gain(work);
  if (gain <= 0 || (work.exits >= Exits::Likely && !times.isTimedOnHost()))
    return false;
  // Large arrays show that a run is not short: this site or an earlier loop has to fault them in.
  const double fresh = estimate::firstTouch(std::max(work.bytes - mostBytes, 0.0));
  mostBytes = std::max(mostBytes, work.bytes);
  ahead = foresight.gainAhead(gain);
  const double inspection = estimate::inspection(work, times.onHost(work));
  const double own = gain - inspection - estimate::roundTrip(work.bytes);
  const double stake = own + ahead + (foresight.gainSoFar() - gainedThen);
  wanted = wanted || stake + estimate::roundTrip(work.bytes) + fresh >= estimate::shortRun();

  // The guess for a team has all its threads at their best, which they never are.
  const bool isLowGuess = work.team && !times.isTimedOnHost();
  if (own >= (isLowGuess ? estimate::shortRun() : estimate::startUp()) &&
      (trials == 0 || times.trial != trials))
    return true;
  // Once this site comes round again, a whole step has been timed since the last trial.
  if (stake < leastStake || time < nextTrial || times.gapAfterTrial != trials)
    return false;
  const bool isLong = gain * (times.isTimedOnHost() ? 1 : guessesErrBy) >= longRun;
  return deviceIsReady || (isLong && stake >= estimate::startUp());
}

/// A new site may begin the time loop, so it begins a new watch.
void TimedChoice::considerRest(double time) {
  const double watched = time - watchBegins;
  const double watch =
      std::clamp((time - firstSeen) / (restOfWatch + 1), shortestWatch, longestWatch);
  const double gained = foresight.gainSoFar() - gainedBeforeWatch + asked.times->gain(asked.work);
  if (watched >= 0 && time < nextTrial)
    newRest = std::min(nextTrial - time, std::max(1.0, (time - firstSeen) / restOfWatch));
  else if (watched < watch)
    return;
  else if (gained < slightGain * watched && asked.times->isTimedOnHost())
    newRest = restOfWatch * watch;
  watchBegins = time + newRest.value_or(0);
  gainedBeforeWatch = foresight.gainSoFar();
  if (newRest)
    restEnds = watchBegins;
}

void TimedChoice::joinTrial(SiteTimes &times, const Work &work, double time) {
  if (!std::exchange(inTrial, true)) {
    trial = Trial(time, time - firstSeen, ahead);
    ++trials;
    newRest = restEnds = 0;
    watchBegins = time;
    gapAfter = nullptr;
  }
  if (std::exchange(times.trial, trials) != trials)
    times.beginTrial();
  if (asked.side == Side::Device)
    trial.expectCopies(estimate::roundTrip(work.bytes));
}

void TimedChoice::noteAttempt() {
  if (!timesAttempt() || std::exchange(asked.attempted, true))
    return;
  asked.began = clock();
  joinTrial(*asked.times, asked.work, asked.began);
}

void TimedChoice::noteLearned() {
  if (asked.times == nullptr)
    return;
  const double time = clock();
  trial.credit(time - std::exchange(asked.began, time));
}

void TimedChoice::noteSupplied(double deviceOwns) {
  if (!timesAttempt())
    return;
  asked.copying = clock() - asked.began;
  asked.times->deviceOwns = deviceOwns;
}

void TimedChoice::noteKept(std::size_t deviceBytes, std::size_t inspections) {
  const bool grows = trial.growsTo(deviceBytes);
  if (asked.times == nullptr)
    return;
  std::size_t &most = asked.times->mostInspections;
  asked.setsUp = grows || inspections > most;
  most = std::max(most, inspections);
}

void TimedChoice::noteLaunched() {
  ++launches;
  if (asked.times == nullptr)
    return;
  SiteTimes &times = *std::exchange(asked.times, nullptr);
  const double time = clock();
  if (asked.timed) {
    const double kernels = time - asked.began - asked.copying;
    // A kernel that loses will soon be left out, so that is no reason to end the trial.
    if (times.isFirstLaunch())
      trial.invest(std::max(kernels - times.onHost(asked.work), 0.0));
    const bool setsUp = times.isFirstLaunch() || asked.setsUp;
    trial.invest(setsUp ? asked.copying : 0);
    times.noteTimedLaunch(asked.work, setsUp ? 0 : asked.copying, kernels);
  } else if (asked.setsUp) {
    trial.invest(time - asked.began);
  }
  times.noteLaunch();
  credit(times.onHost(asked.work));
  trial.charge(time);
  beginGap(times, time);
}

void TimedChoice::noteDeclined() {
  if (asked.times == nullptr)
    return;
  Run run = std::exchange(asked, {});
  if (inTrial || run.side != Side::Host || looplift_resident != 0) {
    const double time = clock();
    run.copying = time - run.began;
    run.began = time;
  }
  if (run.side == Side::Device)
    run.times->noteFailedLaunch(run.work, run.copying);
  if (textCount == deepest)
    return;
  run.depth = ++looplift_site_depth;
  run.launches = launches;
  run.hostTime = hostTime;
  run.gained = foresight.gainSoFar();
  if (inTrial && run.times->isTimedOnHost()) {
    credit(run.times->onHost(run.work));
    run.credited = trials;
  }
  texts[textCount++] = run;
}

void TimedChoice::noteEnd(int token) {
  if (textCount == 0 || texts[textCount - 1].depth <= token)
    return;
  const double time = clock();
  endGap(time);
  while (textCount > 0 && texts[textCount - 1].depth > token)
    finish(texts[--textCount], time);
}

void TimedChoice::finish(const Run &run, double time) {
  SiteTimes &times = *run.times;
  const bool allOnHost = launches == run.launches;
  const bool wasTimed = times.isTimedOnHost();
  if (allOnHost)
    times.noteHostRun(run.work, time - run.began, run.copying);
  if (inTrial && allOnHost && run.credited != trials)
    credit(time - run.began - (hostTime - run.hostTime));
  if (!inTrial && !run.standsForAll)
    times.innerSitesGain = !allOnHost || foresight.gainSoFar() > run.gained;
  if (!inTrial) {
    // A first run has had to fault its pages in. The sites within have added their own gains.
    const double gain = times.gain(run.work) / (wasTimed ? 1 : 2);
    foresight.add(std::max(run.gained + gain - foresight.gainSoFar(), 0.0));
    // A run that has outlasted a short one needs less evidence.
    const double elapsed = time - firstSeen;
    wanted = wanted || (elapsed >= estimate::shortRun() &&
                        foresight.gainSoFar() >= std::max(estimate::shortRun() / 4, elapsed / 10));
  }
  beginGap(times, time);
}

/// A text that has been credited as a whole stands for all that runs within it.
bool TimedChoice::isCredited() const {
  return std::ranges::any_of(std::span(texts).first(textCount),
                             [&](const Run &text) { return text.credited == trials; });
}

void TimedChoice::credit(double seconds) {
  hostTime += seconds;
  if (!isCredited())
    trial.credit(seconds);
}

void TimedChoice::beginGap(SiteTimes &after, double time) {
  gapAfter = &after;
  gapBegan = time;
  if (!inTrial)
    return;
  credit(after.gap.value());
  if (!isCredited())
    trial.beginGap(after.gap.samples() > 0 ? after.gap.value() : -1);
}

void TimedChoice::endGap(double time) {
  SiteTimes *after = std::exchange(gapAfter, nullptr);
  if (inTrial) {
    trial.endGap(time);
  } else if (after != nullptr && gapBegan >= restEnds) {
    after->gap.add(time - gapBegan);
    after->gapAfterTrial = trials;
  }
}

void TimedChoice::noteBusy() {
  if (!inTrial || asked.times != nullptr)
    return;
  trial.charge(clock());
  review();
}

void TimedChoice::beginService() {
  if (inTrial && asked.times == nullptr)
    trial.chargeProgram(clock());
}

void TimedChoice::endService() {
  if (!inTrial || asked.times != nullptr)
    return;
  trial.chargeRuntime(clock());
  review();
}

void TimedChoice::review() {
  if (!inTrial || !(trial.isLosing() || trial.needsFreshTimes()))
    return;
  inTrial = false;
  mustReturn = true;
  gainedThen = foresight.gainSoFar();
}

bool TimedChoice::givesUp() {
  if (mustReturn)
    returnBegan = clock();
  return std::exchange(mustReturn, false);
}

void TimedChoice::noteReturned() {
  const double time = clock();
  double loss = trial.isLosing() ? trial.loss() : 0;
  // A text that was credited in advance may have hardly begun.
  for (const Run &text : std::span(texts).first(textCount))
    loss += loss > 0 && text.credited == trials ? text.times->onHost(text.work) : 0;
  failures = loss > 0 ? std::min(failures + 1, mostDoublings) : 0;
  if (loss > 0)
    nextTrial = time + (restAfterLoss * (1 << (failures - 1)) * (loss + time - returnBegan));
  gapBegan = asked.began = watchBegins = time;
  // What is left of this gap is better than no time for it at all.
  if (gapAfter != nullptr && gapAfter->gap.samples() > 0)
    gapAfter = nullptr;
}

} // namespace looplift
