// Launch's untyped members. Until weigh() asks for the footprints, they take no lock.
#include "cost/estimates.h"
#include "host/guards.h"
#include "host/process.h"
#include "host/scopes.h"
#include "host/stacks.h"
#include "launch/attempt.h"
#include "launch/deferred.h"
#include "launch/reasons.h"
#include "support/floating_point.h"
#include "support/probe.h"
#include "support/settings.h"

#include <climits>
#include <cstring>

__thread int looplift_searches = 0;

namespace looplift {
namespace {

/// The site lies in the program's own allocator, and the runtime has called that.
bool isReentrant(const Attempt *attempt) { return attempt == nullptr && Entry::isInside(); }

MirrorCells cellsOf(const Array &array, const CellBlock &cells) {
  return {static_cast<const Operand &>(array).placed().mirror, cells};
}

} // namespace

Attempt &Launch::open() {
  if (attempt == nullptr) {
    Entry::enter();
    attempt = &instance<Attempt>();
    attempt->begin(*this);
  }
  return *attempt;
}

void Launch::close() {
  const Entry entry;
  if (attempt != nullptr) {
    attempt->end();
    Entry::leave();
  }
  if (cells != fewCells)
    delete[] cells;
}

void Launch::note(const void *address, std::size_t size, bool stored) {
  if (cellCount == cellCapacity) [[unlikely]] {
    const Entry entry;
    auto *more = new HostCell[cellCapacity *= 4];
    std::copy_n(cells, cellCount, more);
    if (cells != fewCells)
      delete[] cells;
    cells = more;
  }
  cells[cellCount++] = {address, static_cast<std::uint32_t>(size), stored};
}

void Launch::makeCurrent(const void *address, std::size_t size) {
  if (isReentrant(attempt))
    return;
  const Span current = guardRead(Span::of(address, size));
  // Without the lock, another thread's launch could end that at any time.
  if (attempt != nullptr) {
    currentBegin = current.begin;
    currentEnd = current.end;
  }
}

bool Launch::isReadable(const void *address, std::size_t size) {
  const Span bytes = Span::of(address, size);
  if (!userMemory.contains(bytes))
    return false;
  const auto isOnSamePage = [pages = pagesOf(bytes)](const HostCell &cell) {
    return pagesOf(Span::of(cell.address, cell.size)).contains(pages);
  };
  if (std::ranges::any_of(std::span(cells, cellCount), isOnSamePage) || liesInHeap(bytes))
    return true;
  const Entry entry;
  if (liesInOwnFrames(bytes) && runsOnKnownStack())
    return true;
  const auto readable = Probe().readablePart(bytes);
  requireForFootprints(readable.has_value(), reason::unknownExtent);
  return readable && readable->contains(bytes);
}

void Launch::willStore(void *address, std::size_t size) {
  note(address, size, true);
  if (anythingResident() && !isReentrant(attempt))
    guardWrite(Span::of(address, size));
}

bool Launch::declinesForTraps() {
  if (enabledTraps() == 0 && !settings.testsExceptions)
    return false;
  requireForFootprints(false, adviseOnTraps(site));
  if (weigh({.threads = 0, .launches = 0}))
    bind();
  return true;
}

bool Launch::weigh(const Work &counted) {
  if (isReentrant(attempt))
    return false;
  // A signal handler comes this way, so nothing may lock or allocate.
  if (looplift_host_only == looplift_plain_period && attempt == nullptr && !anythingResident())
    return false;
  Work work = counted;
  const double inspection =
      work.inspected > 0 ? estimate::inspection(counted, estimate::onHost(counted)) : 0;
  // An inspector spares a guess its wait, which is nothing beside so long a nest.
  const bool guessesFirst = prefersInspector && inspection > estimate::shortRun();
  if (inspections && work.inspected > 0 &&
      (prefersInspector ? guessesFirst || __atomic_load_n(&site.skipsInspector, __ATOMIC_RELAXED)
                        : !boxesTooCoarse()))
    work.inspected = 0;
  work.exits = exits;
  if (exits != Exits::None && isPausing(site))
    require(false, exits == Exits::Sought ? reason::tooSmall : unmet::bounds);
  if (planIsChecked && isPausing(site))
    require(false, reason::repeatedCells);
  const Advice advice =
      failedCondition != nullptr ? Advice{Side::Host, failedCondition} : adviseOn(site, work);
  if (advice.isQuick)
    skipQuickRuns(site);
  const bool coversText =
      site.kind != Site::Enclosing && site.kind != Site::Call && exits == Exits::None;
  if (advice.side != Side::Host || (coversText && anythingResident())) {
    open().advise(advice, work);
    attempt->inspectionSeconds = inspection;
    if (Preference &preference = attempt->site->inspecting.preference;
        guessesFirst && preference.holds())
      preference.beginPause();
    return true;
  }
  if (attempt != nullptr)
    attempt->settle();
  noteHostRun(site, advice.reason);
  return false;
}

Array &Launch::array(const char *name, const void *root, int unit,
                     std::initializer_list<Table> tables) {
  requireForFootprints(tables.size() <= maxTables, reason::unknownExtent);
  return open().arrays.add(name, root, unit,
                           {tables.begin(), std::min<std::size_t>(tables.size(), maxTables)});
}

void Launch::require(bool holds, const char *reason) {
  if (!holds && failedCondition == nullptr)
    failedCondition = reason;
}

void Launch::requireForFootprints(bool holds, const char *reason) {
  require(holds, reason);
  footprintsHold = footprintsHold && holds;
}

bool Launch::beginInspection(std::initializer_list<std::int64_t> key) {
  const bool mayLaunch = open().isAlive();
  const bool runs = attempt->arrays.beginInspection(key, mayLaunch);
  looksAhead = runs && (exits != Exits::None || takesBothArms || passesExits);
  if (looksAhead)
    attempt->lookout.forget();
  return runs;
}

Range &Launch::inspected(int index) { return open().arrays.inspected(index); }

bool Launch::boxesTooCoarse() const {
  const Entry entry;
  return SiteState::of(site).inspecting.isOn() ||
         (attempt != nullptr && attempt->inspectsForHost());
}

void Launch::canInspect() { inspections = true; }

bool Launch::bind() {
  currentEnd = 0;
  return open().bind();
}

bool Launch::needsGuards() {
  looplift_searches += looplift_searches < INT_MAX ? 1 : 0;
  return open().needsGuards();
}

bool Launch::confirmGuesses() { return attempt->confirmGuesses(); }

bool Launch::shouldRetry() const { return attempt != nullptr && attempt->retry; }

bool Launch::narrow() const { return !wide && attempt->arrays.areNarrow(); }

bool Launch::apart() const {
  return attempt->arrays.distinct().size() == attempt->arrays.all().size();
}

const DeviceShape &Launch::device() const {
  static constexpr DeviceShape none;
  const backend::Started *started = startedDevice();
  return started != nullptr ? started->shape : none;
}

bool Launch::eager() const { return settings.eager; }

char *Launch::allocate(std::int64_t count, std::size_t size) {
  return open().allocate(count, size);
}

Launch::ResultMemory Launch::allocateResults(std::int64_t blocks, const void *identity,
                                             std::size_t size, Fetching fetching) {
  constexpr std::int64_t levels = 8;
  constexpr std::int64_t blockThreads = 1024;
  blocks = std::clamp<std::int64_t>(blocks, 0, INT64_MAX / 2);
  const std::int64_t groups = blocks / (detail::groupSize - 1) + levels;
  char *partials = allocate(blocks + groups + blockThreads, size);
  if (partials == nullptr)
    return {};
  const auto *cell = attempt->workspace.resultCell(groups, size);
  if (cell == nullptr) {
    attempt->fail(reason::deviceMemory);
    return {};
  }
  auto *arrivals = reinterpret_cast<unsigned *>(cell->arrivals.get());
  if (fetching == Unfetched)
    return {partials, arrivals, partials};
  attempt->workspace.expectTotal(cell->total, blocks);
  std::memcpy(cell->total, identity, size);
  return {partials, arrivals, cell->total};
}

void Launch::awaitResults(void *value, const void *total, std::size_t size) {
  if (!open().isAlive())
    return;
  attempt->workspace.awaitTotal(total);
  std::memcpy(value, total, size);
  instance<Statistics>().bytesToHost += size;
}

bool Launch::holdsAtOnce(const void *kernel, const Grid &grid) const {
  return attempt->isAlive() && backend::load(kernel).empty() && backend::holdsAtOnce(kernel, grid);
}

void Launch::enqueue(const KernelCall &call) { attempt->run(call); }

bool Launch::beginStep(const StencilStep &step) {
  return attempt->isAlive() && narrow() && apart() &&
         instance<DeferredLaunches>().beginStep(step, attempt->site->figures.name.c_str());
}

void Launch::keepPipelineArguments(const KernelCall &call) {
  instance<DeferredLaunches>().keepPipelineArguments(call);
}

void Launch::endStep() {
  if (attempt->isAlive())
    instance<DeferredLaunches>().endStep();
}

void Launch::hintCopy(const Array &to, const CellBlock &toCells, const Array &from,
                      const CellBlock &fromCells) {
  if (toCells.cells() > 0)
    instance<DeferredLaunches>().hintCopy(cellsOf(to, toCells), cellsOf(from, fromCells));
}

void Launch::willOverwrite(const Array &array, const CellBlock &cells) {
  if (attempt->isAlive() && apart() && cells.cells() > 0 &&
      instance<DeferredLaunches>().willOverwrite(cellsOf(array, cells)))
    for (const auto &operand : attempt->arrays.all())
      operand->point();
}

bool Launch::counts() const { return settings.counts(); }

void Launch::ran(int nest, std::int64_t threads) {
  if (settings.counts() && attempt->isAlive())
    attempt->site->figures.addDeviceRun(nest, threads);
}

bool Launch::finish() {
  looplift_searches = 0;
  return attempt->finish();
}

} // namespace looplift
