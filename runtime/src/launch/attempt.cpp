#include "launch/attempt.h"

#include "cost/library_choice.h"
#include "cost/timed_choice.h"
#include "host/meetings.h"
#include "host/ownership.h"
#include "host/process.h"
#include "host/scopes.h"
#include "launch/check.h"
#include "launch/deferred.h"
#include "launch/reasons.h"
#include "observe/host_runs.h"
#include "support/clock.h"
#include "support/message.h"
#include "support/settings.h"

namespace looplift {
namespace {

/// Bytes that a first guess may take in, however small its nest.
constexpr double leastAllowance = 1 << 20;
/// Each finds out about one more array, or doubles one's guess.
constexpr int mostGuesses = 200;

void beginTiming() {
  if (!timedChoice.timesAttempt())
    return;
  backend::wait();
  timedChoice.noteAttempt();
}

/// At most, were the site to run on the host.
double bytesToFetch(const Arrays &arrays) {
  double bytes = 0;
  for (const Operand *operand : arrays.distinct())
    if (const ByteSet &needed = operand->footprint().needed; instance<Coherence>().anyDirty(needed))
      bytes += static_cast<double>(needed.bytes());
  return bytes;
}

} // namespace

void noteHostRun(Site &site, const char *reason) {
  timedChoice.noteDeclined();
  if (site.kind == Site::Enclosing || !settings.counts())
    return;
  const Entry entry;
  SiteFigures &figures = SiteState::of(site).figures;
  figures.addHostRun(reason);
  if (settings.profile)
    beginHostRun(figures);
}

void Attempt::begin(Launch &owner) {
  // To load a library takes a call to unseen code, which leaves nothing resident.
  if (!anythingResident())
    followOwnership();
  launch = &owner;
  site = &SiteState::of(owner.site);
  const bool hostOnly = owner.site.kind == Site::HostOnly;
  arrays.begin(*site, hostOnly, hostOnly || isHeldByTeam() ? 0 : launchingThread(), owner.exits);
  instance<Coherence>().beginLaunch();
  stage = Stage::Gathering;
  advice = {Side::Host, reason::abandoned};
  obstacle.reset();
  guesses.clear();
  if (!std::exchange(retry, false))
    site->guessesTried = 0;
  if (owner.prefersInspector) {
    site->inspecting.preference.review(site->inspections);
    __atomic_store_n(&owner.site.skipsInspector, !site->inspecting.isOn(), __ATOMIC_RELAXED);
  }
  // No inspector runs then, and bind() yields.
  if (owner.yields == Yields::IfListsChange) {
    site->inspecting.preference.review(site->inspections);
    owner.requireForFootprints(site->inspecting.preference.holds(), reason::repeatedCells);
  }
  checked.clear();
  scatters = 0;
  cause.emplace(site->figures.name.c_str(), Cause::Seen);
}

void Attempt::end() {
  if (stage == Stage::Running)
    finish();
  else if (stage != Stage::Settled)
    decline(advice.side == Side::Host ? advice.reason : reason::abandoned);
  binding.retract();
  instance<DeferredLaunches>().withdrawHints();
  workspace.release();
  arrays.leave();
  cause.reset();
}

void Attempt::advise(const Advice &given, const Work &work) {
  advice = given;
  bytesTouched = work.bytes;
  operations = work.operations;
  if (advice.side == Side::Device)
    beginTiming();
}

bool Attempt::isAlive() const {
  return stage != Stage::Settled && advice.side != Side::Host && launch->failedCondition == nullptr;
}

bool Attempt::inspectsForHost() const {
  return launch->mayGuess && !isAlive() &&
         inspectionSeconds < estimate::roundTrip(static_cast<double>(instance<Heap>().inUse()));
}

void Attempt::fail(const char *reason) {
  if (stage == Stage::Running)
    die(formatted("the nest at %s cannot go on: %s", site->figures.name.c_str(), reason));
  launch->require(false, reason);
}

char *Attempt::allocate(std::int64_t count, std::size_t size) {
  if (!isAlive())
    return nullptr;
  char *memory = workspace.scratch(static_cast<double>(std::max<std::int64_t>(count, 0)) *
                                   static_cast<double>(size));
  if (memory == nullptr)
    fail(reason::deviceMemory);
  return memory;
}

const Obstacle &Attempt::resolve() {
  if (obstacle)
    return *obstacle;
  values.clear();
  for (const auto &cell : std::span(launch->cells, launch->cellCount))
    values.push_back({Span::of(cell.address, cell.size), cell.stored});
  guesses.gather(arrays);
  // To upload a byte takes about as long as the host does for an operation.
  if (guesses.any() && isAlive())
    guesses.apply(std::max(operations, leastAllowance));
  return obstacle.emplace(arrays.resolve(values));
}

bool Attempt::hostWouldCopy() const {
  const auto &coherence = instance<Coherence>();
  if (guesses.any() && (guesses.anyStores() || coherence.anyDirty(allMemory)))
    return true;
  return std::ranges::any_of(arrays.distinct(), [&](const Operand *operand) {
    const View *view = operand->view;
    if (view != nullptr && view->isPlaced() &&
        view->mirror->dirty.stillHolds(view->tickets.written))
      return true;
    const Footprint &footprint = operand->footprint();
    return coherence.anyDirty(footprint.all) || coherence.anyValid(footprint.written);
  });
}

bool Attempt::yield() {
  retry = launch->yields != Yields::Never;
  if (retry) {
    __atomic_store_n(&launch->site.yielded, true, __ATOMIC_RELAXED);
    settle();
  }
  return retry;
}

bool Attempt::grow(unsigned marks) {
  constexpr int mostGrowths = 52;
  retry = marks % (2U << Checks::clash) == 0;
  for (int mark = Checks::clash + 1; retry && mark < Checks::marks; ++mark)
    if ((marks >> mark & 1U) != 0) {
      retry = site->growths.at(mark) < mostGrowths;
      site->growths.at(mark) += retry ? 1 : 0;
    }
  if (retry) {
    timedChoice.noteLearned();
    settle();
  }
  return retry;
}

bool Attempt::retryWithOtherGuesses() {
  retry = ++site->guessesTried <= mostGuesses;
  if (retry)
    settle();
  return retry;
}

bool Attempt::giveWay(const char *reason) {
  if (retryWithoutInspector() || (guesses.narrow(arrays, values) && retryWithOtherGuesses()))
    return false;
  guesses.forget();
  // An inspector finds no less of a flat array than threads do.
  const bool isHopeless = reason == reason::deviceMemory && guesses.any() && guesses.areFlat();
  return (isHopeless || !retryWithInspector()) && decline(reason);
}

bool Attempt::retryWithInspector() {
  retry = launch->inspections && !site->inspecting.isOn();
  site->inspecting.needed |= !site->inspecting.preference.holds();
  if (retry)
    settle();
  return retry;
}

bool Attempt::retryWithoutInspector() {
  Inspecting &inspecting = site->inspecting;
  if (!launch->takesBothArms || !inspecting.preference.holds() || advice.side == Side::Host)
    return false;
  inspecting.preference.beginPause();
  settle();
  return retry = true;
}

bool Attempt::retryWithoutSnapshots() {
  Inspecting &inspecting = site->inspecting;
  if (!launch->inspections || inspecting.isOn() || inspecting.sparesSnapshots || guesses.any() ||
      !binding.wantsLargeSnapshots())
    return false;
  inspecting.sparesSnapshots = retry = true;
  settle();
  return true;
}

void Attempt::makeHostCurrent() {
  if (launch->site.kind == Site::Enclosing || speculates() || !anythingResident())
    return;
  if (!launch->footprintsHold || resolve().voidsFootprints || guesses.anyStores()) {
    returnAllToHost(site->figures.name.c_str());
    return;
  }
  auto &coherence = instance<Coherence>();
  if (guesses.any())
    coherence.writeBackAll();
  // That a cell is overwritten before it is read may rest on the condition that failed.
  for (const Operand *operand : arrays.distinct()) {
    if (cause)
      cause->array = operand->name;
    coherence.hostLoopReads(launch->failedCondition != nullptr ? operand->footprint().all
                                                               : operand->footprint().needed);
  }
  for (const Operand *operand : arrays.distinct())
    coherence.hostOverwrites(operand->footprint().written);
}

bool Attempt::decline(const char *reason) {
  if (stage == Stage::Bound || stage == Stage::Running)
    backend::endRange();
  makeHostCurrent();
  settle();
  const bool hadChance = advice.side != Side::Host && launch->failedCondition != nullptr;
  noteHostRun(launch->site, hadChance ? launch->failedCondition : reason);
  return false;
}

bool Attempt::needsGuards() {
  if (launch->footprintsHold && !resolve().voidsFootprints && !hostWouldCopy())
    return decline(advice.reason);
  settle();
  noteHostRun(launch->site, advice.reason);
  return true;
}

bool Attempt::bind() {
  if (launch->yields == Yields::IfListsChange && !site->inspecting.preference.holds() && yield())
    return false;
  if (!launch->footprintsHold && retryWithoutInspector())
    return false;
  if (!isAlive())
    return decline(advice.reason);
  if (const Obstacle &found = resolve(); found.reason == reason::repeatedCells && yield())
    return false;
  if (const Obstacle &found = resolve(); found.reason != nullptr)
    return found.isOnlyPossible ? giveWay(found.reason) : decline(found.reason);
  if (advice.side == Side::WithData && !hostWouldCopy())
    return decline(advice.reason);
  if (advice.side == Side::WithData)
    beginTiming();

  const auto isPossible = [](const Operand *each) { return each->footprint().hasPossible; };
  const auto seemsRagged = [&](const Operand *each) {
    return !each->view->doubled.empty() && isPossible(each);
  };
  const auto mayBeGuessedRagged = [&](const Operand *each) {
    return each->guess != nullptr && !each->guess->isTight && seemsRagged(each);
  };
  if (std::ranges::any_of(arrays.unsteady(), mayBeGuessedRagged))
    return giveWay(reason::overlap);
  if (std::ranges::any_of(arrays.unsteady(), seemsRagged) && retryWithInspector())
    return false;
  do {
    const char *failure = binding.place(arrays.unsteady());
    if (failure == nullptr && retryWithoutSnapshots())
      return false;
    if (failure == nullptr && !binding.provideSnapshots())
      failure = reason::deviceMemory;
    if (failure == nullptr && speculates() && !binding.canSupply())
      failure = reason::unknownExtent;
    if (failure != nullptr)
      return std::ranges::any_of(arrays.distinct(), isPossible) ? giveWay(failure)
                                                                : decline(failure);
    const bool fetchedInVain = binding.supply(mayBeUndone());
    site->inspecting.needed |= fetchedInVain && !launch->mayGuess;
  } while (arrays.reconsider());
  if (guesses.any() && !guesses.present())
    return decline(reason::deviceMemory);
  launch->wide |= guesses.any() && launch->prefersInspector;
  stage = Stage::Bound;
  site->inspecting.noteLaunch();
  backend::beginRange(site->figures.name.c_str());
  arrays.present();
  if (timedChoice.timesAttempt()) {
    backend::wait();
    timedChoice.noteSupplied(guesses.any() ? static_cast<double>(instance<Heap>().inUse())
                                           : bytesToFetch(arrays));
  }
  if (settings.profile)
    startTime = now();
  return !mayBeUndone() || undo.save(arrays.distinct(), guesses.any(), workspace) ||
         decline(reason::deviceMemory);
}

void Attempt::commit() {
  if (stage == Stage::Bound && !settings.check) {
    arrays.commit();
    binding.commit();
    arrays.renewInspections();
  }
  stage = Stage::Running;
}

void Attempt::run(const KernelCall &call) {
  if (!isAlive() || call.grid.blocks.volume() == 0)
    return;
  if (const std::string why = backend::load(call.kernel); !why.empty()) {
    giveUpDevice(why);
    fail(reason::noDevice);
    return;
  }
  commit();
  instance<DeferredLaunches>().launch(call, site->figures.name.c_str());
  workspace.noteKernel();
}

bool Attempt::confirm() {
  if (!mayBeUndone() || stage != Stage::Running)
    return true;
  workspace.awaitKernels();
  const unsigned marks = hasChecks() ? flags.take() : 0;
  const bool missed = guesses.haveMissed();
  if (marks == 0 && !missed)
    return true;
  undo.restore();
  // A thread that has missed its window may have left wrong values to the others.
  const bool clashed = !missed && (marks >> Checks::clash & 1U) != 0;
  const bool widens = missed && guesses.widen() && marks % 2 == 0;
  if (clashed ? yield() : (missed ? widens && retryWithOtherGuesses() : grow(marks))) {
    backend::endRange();
    return false;
  }
  if (missed)
    guesses.forget();
  noteVainLaunch(launch->site);
  if (clashed)
    return decline(reason::repeatedCells);
  return decline(marks != 0 ? unmet::bounds : reason::unknownExtent);
}

bool Attempt::finish() {
  if (stage != Stage::Running && !isAlive())
    return decline(advice.reason);
  backend::endRange();
  if (settings.profile) {
    backend::wait();
    site->figures.addDeviceRun(now() - startTime, bytesTouched);
  }
  binding.conclude();
  if (hasChecks())
    noteUsefulLaunch(launch->site);
  if (timedChoice.timesAttempt())
    backend::wait();
  timedChoice.noteKept(instance<Heap>().size(), site->inspections.size());
  timedChoice.noteLaunched();
  libraryChoice.noteLaunched();
  settle();
  if (!settings.check)
    return true;
  keepForCheck(launch->site, arrays, workspace.hasResults());
  guesses.clear();
  makeHostCurrent();
  return false;
}

} // namespace looplift
