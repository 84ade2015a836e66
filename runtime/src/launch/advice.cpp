#include "launch/advice.h"

#include "cost/counted_choice.h"
#include "cost/library_choice.h"
#include "cost/timed_choice.h"
#include "host/meetings.h"
#include "host/process.h"
#include "host/rest.h"
#include "host/scopes.h"
#include "launch/reasons.h"
#include "memory/coherence.h"
#include "observe/statistics.h"
#include "support/clock.h"
#include "support/entry.h"
#include "support/floating_point.h"
#include "support/settings.h"

#include <ctime>
#include <utility>

__thread long looplift_least_work = 0;
__thread enum looplift_period looplift_host_only = looplift_no_period;

namespace looplift {
namespace {

/// A nest that takes this long shows that the arrays are worth a device.
constexpr double largeNest = 0.02;
constexpr unsigned manyBriefRuns = 256;

constinit thread_local unsigned briefRuns = 0;

bool isBeforeSwitch(const Site &site) {
  std::atomic_ref<std::int64_t> left(settings.switchAfter);
  if (left.load(std::memory_order_relaxed) <= 0)
    return false;
  return site.kind == Site::Enclosing || left-- > 0;
}

const char *whyNotNow(const Site &site) {
  if (site.kind == Site::HostOnly)
    return site.hostReason != nullptr ? site.hostReason : reason::switchedOff;
  if (settings.offload == Offload::Never || isBeforeSwitch(site))
    return reason::switchedOff;
  if (deviceIsGone() || (settings.requireDevice && !awaitDevice()))
    return reason::noDevice;
  if (isHeldByTeam())
    return reason::inTeam;
  if (looplift_scopes == 0)
    return reason::outsideScope;
  if (site.tolerance >= 0 && !roundsAsDevice(site.flushes))
    return reason::roundingMode;
  if (__atomic_load_n(&site.libmDiffers, __ATOMIC_RELAXED))
    return reason::otherLibm;
  return nullptr;
}

bool mayBeginHostOnly() {
  return looplift_host_only == looplift_period_allowed && !anythingResident();
}

void beginHostOnly() {
  looplift_host_only = settings.counts() ? looplift_counted_period : looplift_plain_period;
}

bool isLargeInLongRun(const Work &work) {
  const double seconds = estimate::onHost(work);
  return seconds >= largeNest && seconds + estimate::firstTouch(work.bytes) +
                                         (static_cast<double>(std::clock()) / CLOCKS_PER_SEC) >=
                                     estimate::shortRun();
}

/// So many since the last larger launch that weighing them would cost more than any could gain.
/// Then later ones skip the runtime altogether, unless they are being counted or checked.
bool isOneOfManyBriefRuns(const Work &work) {
  if (settings.offload == Offload::Always || !estimate::isBrief(work))
    return false;
  briefRuns = std::min(briefRuns + 1, manyBriefRuns);
  if (briefRuns == manyBriefRuns && !settings.counts() && !settings.check)
    looplift_least_work = looplift_brief_work;
  return briefRuns == manyBriefRuns;
}

/// So that the clock has a say in tests, whose nests are small.
Work enlarged(Work work) {
  constexpr double much = 1e10;
  work.operations += much;
  work.threads += much;
  return work;
}

/// Since it was last asked.
double bytesCopied() {
  static constinit std::size_t before = 0;
  const auto &statistics = instance<Statistics>();
  const std::size_t total = statistics.bytesToDevice + statistics.bytesToHost;
  return static_cast<double>(total - std::exchange(before, total));
}

/// Leaves nothing of what one way of choosing has done to the other.
void chooseAfresh() {
  const Entry entry;
  returnAllToHost("the start or the end of BLAS and FFTW on the device");
  bytesCopied();
  timedChoice.reset();
  restUntil(0);
  looplift_least_work = briefRuns = 0;
  std::ranges::fill(looplift_skips, 0);
}

std::optional<Side> chooseWithLibraries(const Site &site, const Work &work) {
  const bool isCall = site.kind == Site::Call;
  const bool wasInSpell = libraryChoice.isInSpell();
  if (!wasInSpell && !(isCall && isMainThread()))
    return std::nullopt;
  if (wasInSpell && isCall && !estimate::isBrief(work)) {
    const Entry entry;
    libraryChoice.noteTraffic(bytesCopied(), static_cast<double>(instance<Heap>().inUse()));
  }
  const auto side = isCall ? libraryChoice.weighCall(work) : libraryChoice.weighNest(work);
  if (libraryChoice.isInSpell() != wasInSpell)
    chooseAfresh();
  return side;
}

Advice adviseByCost(const Site &site, const Work &work) {
  Advice advice{Side::Host, reason::tooSmall};
  if (const std::optional<Side> side = chooseWithLibraries(site, work)) {
    advice.side = *side;
  } else if (needsCountedChoice(site, work)) {
    if (site.kind == Site::Call && libraryChoice.hasLost())
      advice.reason = reason::slowerOnDevice;
    advice.side = work.exits >= Exits::Likely ? Side::Host : countedChoice.weigh(site, work);
  } else {
    advice.side = timedChoice.weigh(site, work, deviceHasStarted());
    advice.isQuick = timedChoice.endsAtOnce();
    endLostTrial();
    if (const std::optional<double> seconds = timedChoice.takeRest())
      restUntil(now() + *seconds);
    if (timedChoice.hasLost())
      advice.reason = reason::slowerOnDevice;
    if (advice.side == Side::Host && timedChoice.standsForAll() && mayBeginHostOnly())
      beginHostOnly();
  }
  // The nests within a long parallel loop would ask on every thread, in every iteration.
  if (advice.side == Side::Host && work.team && mayBeginHostOnly())
    beginHostOnly();
  if (advice.side == Side::Device)
    looplift_least_work = briefRuns = 0;
  else if (countedChoice.wantsDevice() || timedChoice.wantsDevice() || libraryChoice.wantsDevice())
    startDeviceSoon();
  return advice;
}

} // namespace

const char *adviseOnTraps(const Site &site) {
  if (settings.testsExceptions && mayBeginHostOnly())
    beginHostOnly();
  return site.kind == Site::HostOnly ? whyNotNow(site) : reason::traps;
}

Advice adviseOn(const Site &site, const Work &counted) {
  const Work work = settings.randomClock != 0 ? enlarged(counted) : counted;
  if (Entry::programTraps() || settings.testsExceptions)
    return {Side::Host, adviseOnTraps(site)};
  if (settings.offload == Offload::Auto && isLargeInLongRun(work))
    startDeviceSoon();
  const bool brief =
      site.kind != Site::HostOnly && isOneOfManyBriefRuns(work) && site.kind != Site::Call;
  if (settings.offload == Offload::Never || deviceIsGone()) {
    restForGood();
    if (mayBeginHostOnly())
      beginHostOnly();
  }
  if (const char *reason = whyNotNow(site))
    return {Side::Host, reason};
  if (brief || looplift_host_only >= looplift_counted_period)
    return {Side::Host, reason::tooSmall};
  Advice advice{Side::Device, reason::dataOnHost};
  if (site.kind == Site::Follower)
    advice.side =
        settings.offload == Offload::Auto && site.tolerance > 0 ? Side::Host : Side::WithData;
  else if (settings.offload == Offload::Auto)
    advice = adviseByCost(site, work);
  if (advice.side == Side::WithData && !anythingResident())
    advice.side = Side::Host;
  if (advice.side != Side::Host && !awaitDevice())
    return {Side::Host, reason::noDevice};
  return advice;
}

} // namespace looplift

void looplift_approach(int test, int tests, looplift_side side, double value) {
  using namespace looplift;
  // A forecast may overflow, and where the program would notice, no nest launches anyway.
  if (enabledTraps() != 0 || settings.testsExceptions)
    return;
  countedChoice.foresight.report(test, tests, side, value);
  timedChoice.foresight.report(test, tests, side, value);
  libraryChoice.foresight.report(test, tests, side, value);
  looplift_due_tests = countedChoice.foresight.dueTests() | timedChoice.foresight.dueTests() |
                       libraryChoice.foresight.dueTests();
}
