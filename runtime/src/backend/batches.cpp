#include "backend/batches.h"

#include <algorithm>
#include <utility>

namespace looplift::backend {
namespace {

constexpr std::size_t fewestNodes = 16;
constexpr std::size_t recordedCalls = 2 * Batches::mostNodes;
/// A recording starts so far into a run, or some multiple of its length after that.
constexpr std::size_t leadOfRecording = 12;
constexpr std::size_t launchesOfLook = 16;
constexpr double longestLaunch = 10e-6;
/// Of the plain time.
constexpr double shareThatPays = 0.95;
constexpr std::int64_t fullCredit = 2048;
constexpr std::int64_t longestPause = 1 << 18;

/// The length of graph for which the fewest calls would need an update. Zero if they do not repeat.
std::size_t bestLength(std::span<const SavedCall> calls) {
  std::size_t best = 0;
  std::size_t fewest = SIZE_MAX;
  for (std::size_t length = fewestNodes; length <= Batches::mostNodes; ++length) {
    std::size_t updates = 0;
    std::size_t at = length;
    for (; at < calls.size() && calls[at].isLike(calls[at - length].call); ++at)
      if (at >= Batches::mostNodes && !calls[at].hasArgumentsOf(calls[at - length].call))
        ++updates;
    if (at == calls.size() && updates < fewest) {
      fewest = updates;
      best = length;
    }
  }
  return best;
}

} // namespace

void Batches::launch(const KernelCall &call) {
  if (call.grid.cooperates) {
    interrupt();
    queue.launch(call);
    return;
  }
  ++run;
  if (stage >= Stage::Trying && hold(call))
    return;
  queue.launch(call);
  observe(call);
}

void Batches::interrupt() {
  if (run == 0)
    return;
  release();
  lastRun = std::exchange(run, 0);
  if (stage == Stage::Recording)
    pause();
}

void Batches::observe(const KernelCall &call) {
  switch (stage) {
  case Stage::Pausing:
    if (--credit <= 0 && run % recordedCalls == leadOfRecording) {
      stage = Stage::Recording;
      queue.startWatch();
    }
    break;
  case Stage::Recording:
    calls.emplace_back(call);
    if (calls.size() == recordedCalls) {
      stage = Stage::Recorded;
      queue.stopWatch();
    }
    break;
  case Stage::Recorded:
    if (const auto seconds = run % launchesOfLook == 0 ? queue.readWatch() : std::nullopt) {
      plainSeconds = *seconds / recordedCalls;
      chooseNodes();
    }
    break;
  default:
    if (stage == Stage::Trying)
      timed.reset();
    if (--credit < 0)
      pause();
  }
}

void Batches::chooseNodes() {
  const std::size_t length = plainSeconds <= longestLaunch ? bestLength(calls) : 0;
  calls.erase(calls.begin(), calls.end() - static_cast<std::ptrdiff_t>(length));
  // After an interruption, the rarest call shows best where the graph begins.
  const auto likeIt = [&](const SavedCall &one) {
    return std::ranges::count_if(calls,
                                 [&](const SavedCall &other) { return one.isLike(other.call); });
  };
  std::ranges::rotate(calls, std::ranges::min_element(calls, {}, likeIt));
  if (length == 0 || !queue.build(calls)) {
    pause();
    return;
  }
  stage = Stage::Trying;
  credit = fullCredit;
  outdated.reset();
  timed.reset();
}

bool Batches::hold(const KernelCall &call) {
  if (!calls[held].isLike(call))
    release();
  // A run is likely to end where the last one did.
  const bool hasRoom = run > lastRun ? run >= calls.size() : run + calls.size() <= lastRun + 1;
  if (held == 0 && (!hasRoom || !calls[0].isLike(call)))
    return false;
  if (!calls[held].hasArgumentsOf(call)) {
    calls[held].takeArgumentsOf(call);
    outdated.set(held);
  }
  if (++held == calls.size())
    replay();
  return true;
}

void Batches::release() {
  for (const SavedCall &saved : std::span(calls).first(held))
    queue.launch(saved.call);
  credit -= static_cast<std::int64_t>(std::exchange(held, 0));
  if (stage == Stage::Trying)
    timed.reset();
}

void Batches::replay() {
  for (std::size_t node = 0; node < calls.size(); ++node)
    if (outdated.test(node))
      queue.update(node, calls[node].call);
  outdated.reset();
  queue.replay();
  held = 0;
  if (stage == Stage::Kept) {
    credit = std::min(credit + static_cast<std::int64_t>(calls.size()), fullCredit);
  } else if (stage == Stage::Tried) {
    if (const auto seconds = queue.readWatch()) {
      stage = Stage::Kept;
      if (*seconds > shareThatPays * plainSeconds * static_cast<double>(*timed))
        pause();
    }
  } else if (!timed) {
    timed = 0;
    queue.startWatch();
  } else {
    *timed += calls.size();
    if (*timed >= recordedCalls) {
      stage = Stage::Tried;
      queue.stopWatch();
    }
  }
}

void Batches::pause() {
  stage = Stage::Pausing;
  calls.clear();
  credit = nextPause;
  nextPause = std::min(2 * nextPause, longestPause);
}

} // namespace looplift::backend
