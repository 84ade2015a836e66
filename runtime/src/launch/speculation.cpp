#include "launch/speculation.h"

#include "launch/attempt.h"
#include "launch/reasons.h"
#include "support/settings.h"

#include <atomic>
#include <utility>

__thread int looplift_skips[looplift_skips_count];

namespace looplift {
namespace {

constexpr int penaltyOfFailure = 4;
constexpr int longestPenalty = 4096;
constexpr int quickRuns = 255;
constexpr std::size_t mostPassed = 64;
/// In counted operations: a kernel that is worth cutting short, and the same for a search.
constexpr double longKernel = 0x1p32;
constexpr double longSearch = 0x1p26;
/// The host does so many in the time that a search on the device takes at least.
constexpr double shortSearch = 0x1p15;

int loadRelaxed(int &count) { return std::atomic_ref(count).load(std::memory_order_relaxed); }
void storeRelaxed(int &count, int value) {
  std::atomic_ref(count).store(value, std::memory_order_relaxed);
}

bool countDown(int &count) {
  const int left = loadRelaxed(count);
  if (left > 0)
    storeRelaxed(count, left - 1);
  return left > 0;
}

} // namespace

std::optional<Checks> CheckFlags::forKernels(bool isLong) {
  if (flags == nullptr) {
    flags = reinterpret_cast<int *>(backend::allocateShared((Checks::marks + 1) * sizeof(int)));
    if (flags == nullptr)
      return std::nullopt;
    std::fill_n(flags, Checks::marks + 1, 0);
  }
  if (!cut) {
    cut = instance<Coherence>().allocate(sizeof(std::int64_t));
    if (!cut)
      return std::nullopt;
    backend::zero(cut.get(), sizeof(std::int64_t));
  }
  return Checks{flags, reinterpret_cast<std::int64_t *>(cut.get()), isLong};
}

unsigned CheckFlags::take() {
  unsigned marks = 0;
  for (int mark = 0; mark < Checks::marks; ++mark)
    marks |= std::exchange(flags[mark], 0) != 0 ? 1U << mark : 0;
  if (std::exchange(flags[Checks::marks], 0) != 0 || marks != 0)
    backend::zero(cut.get(), sizeof(std::int64_t));
  return marks;
}

void Lookout::forget() {
  probe = {};
  pages.fill(0);
}

bool Lookout::canRead(Span bytes) {
  const Span around = pagesOf(bytes);
  Address &known = pages[around.begin / pageSize % pages.size()];
  if (bytes.empty() || (known == around.end && known != 0 && around.size() == pageSize))
    return true;
  if (probe.readablePart(bytes) != ByteSet(bytes))
    return false;
  known = around.begin + pageSize;
  return true;
}

void skipQuickRuns(const Site &site) {
  if (!settings.counts() && !settings.check)
    looplift_skips[site.nests[0].line % looplift_skips_count] = quickRuns;
}

bool isPausing(Site &site) {
  if (const int left = loadRelaxed(site.pause); left > quickRuns && !settings.counts()) {
    skipQuickRuns(site);
    storeRelaxed(site.pause, left - quickRuns);
  }
  return countDown(site.pause);
}

void noteVainLaunch(Site &site) {
  const int penalty = loadRelaxed(site.penalty);
  storeRelaxed(site.pause, penalty);
  storeRelaxed(site.penalty, std::min((2 * penalty) + penaltyOfFailure, longestPenalty));
}

void noteUsefulLaunch(Site &site) { countDown(site.penalty); }

void Array::mayBeUndone() { static_cast<Operand *>(this)->undone = true; }

bool Launch::probeAhead(const void *address, std::size_t size) {
  if (footprintsHold && !attempt->lookout.canRead(Span::of(address, size)))
    requireForFootprints(false, unmet::bounds);
  return footprintsHold;
}

Checks Launch::checks() {
  if (!open().isAlive())
    return {};
  const bool isLong = attempt->operations >= (exits == Exits::Sought ? longSearch : longKernel);
  const std::optional<Checks> made = attempt->flags.forKernels(isLong);
  if (!made)
    attempt->fail(reason::deviceMemory);
  return made.value_or(Checks{});
}

bool Launch::hasPassed(std::initializer_list<std::int64_t> key,
                       std::initializer_list<const Array *> arrays) {
  std::vector<std::int64_t> &inputs = attempt->checked;
  inputs.assign(key);
  for (const Array *array : arrays) {
    const View &view = static_cast<const Operand *>(array)->placed();
    inputs.push_back(static_cast<std::int64_t>(view.number));
    inputs.push_back(static_cast<std::int64_t>(view.mirror ? view.mirror->version : 0));
  }
  auto &passed = attempt->site->passed;
  const auto found = std::ranges::find(passed, inputs);
  if (found == passed.end())
    return false;
  std::rotate(found, std::next(found), passed.end());
  return true;
}

bool Launch::confirm() {
  if (!attempt->confirm())
    return false;
  if (auto &passed = attempt->site->passed; attempt->isAlive() && !attempt->checked.empty()) {
    if (passed.size() == mostPassed)
      passed.erase(passed.begin());
    passed.push_back(attempt->checked);
  }
  return true;
}

void Launch::searched(double share) {
  if (settings.offload == Offload::Auto && share * attempt->operations < shortSearch)
    noteVainLaunch(site);
}

} // namespace looplift
