#include "launch/step_queue.h"

#include "backend/backend.h"
#include "support/clock.h"
#include "support/entry.h"
#include "support/settings.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace looplift {
namespace {

/// With fewer, a pipeline's blocks spend most of their turns filling it.
constexpr double fewestCells = 400000;
/// So that the wait for the device is a small part of a timing.
constexpr std::size_t stepsOfTrial = 4;
constexpr std::int64_t stepsUntilSecondTrial = 1024;
/// A way that has taken so many times as long as the best is not timed again.
constexpr double hopeless = 1.25;
/// A held step leaves the device idle while the host works. After so many that were held in vain,
/// only one in `patience` is.
constexpr std::int64_t fewestLonely = 4;
constexpr std::int64_t patience = 32;
constexpr double endless = std::numeric_limits<double>::infinity();

/// Otherwise the pipelines take turns, so that tests reach each.
bool isTimed() { return !settings.eager && !backend::isEmulator; }

std::size_t lengthOf(const PipelinePlan *plan) { return plan != nullptr ? stepsOf(*plan) : 1; }
std::size_t lookAheadOf(const PipelinePlan *plan) { return plan != nullptr && plan->looksAhead; }

/// Zero if a box is empty, or has counters that 32 bits might not hold.
double cellsOf(const StencilStep &step) {
  double most = 0;
  for (const Box<3> &box : step.stages) {
    if (!hasCells(box) || std::ranges::any_of(box.ranges, [](Range range) {
          return detail::magnitude(range) > INT32_MAX / 2;
        }))
      return 0;
    most = std::max(most, volumeOf(box));
  }
  return most;
}

} // namespace

bool StepQueue::wants(const StencilStep &step) {
  const double cells = cellsOf(step);
  if (cells < (settings.eager ? 1 : fewestCells))
    return false;
  wanted = &histories[{&step.form, std::ilogb(cells)}];
  std::vector<Way> &ways = wanted->ways;
  if (ways.empty()) {
    ways.push_back({nullptr, isTimed() ? 0 : std::numeric_limits<double>::max(), isTimed()});
    for (const PipelinePlan &plan : step.form.plans)
      ways.push_back({&plan, 0, isTimed()});
    wanted->nextTrial = stepsUntilSecondTrial;
  }
  if (++wanted->steps == wanted->nextTrial && isTimed()) {
    wanted->nextTrial *= 8;
    double best = endless;
    for (const Way &way : ways)
      best = way.isDue ? best : std::min(best, way.cost);
    for (Way &way : ways)
      way.isDue = way.cost <= hopeless * best || way.cost == endless;
  }
  const Way &best = *std::ranges::min_element(ways, {}, &Way::rank);
  return best.plan != nullptr || best.isDue;
}

void StepQueue::add(HeldStep step) {
  history = wanted;
  history->lonely = steps.empty() ? history->lonely : 0;
  steps.push_back(std::move(step));
  run(history->lonely < fewestLonely || history->steps % patience == 0 ? Waiting::ForMore
                                                                       : Waiting::No);
}

void StepQueue::runAll() {
  if (steps.size() == 1)
    ++history->lonely;
  run(Waiting::No);
}

bool StepQueue::areJoined(const Way &way, std::size_t count) const {
  for (std::size_t at = 1; at < count && lengthOf(way.plan) + lookAheadOf(way.plan) > 1; ++at)
    if (!steps[at].follows(steps[at - 1], *way.plan))
      return false;
  return true;
}

void StepQueue::run(Waiting waiting) {
  spares.mayGrow = waiting == Waiting::ForMore;
  while (!steps.empty()) {
    std::vector<Way *> ranked;
    for (Way &way : history->ways)
      ranked.push_back(&way);
    std::ranges::sort(ranked, {}, [](const Way *way) { return std::pair(way->rank(), way); });
    for (Way *way : ranked) {
      const std::size_t length = lengthOf(way->plan);
      const std::size_t ahead = lookAheadOf(way->plan);
      const std::size_t wished = way->isDue ? (stepsOfTrial + length - 1) / length : 1;
      const std::size_t needed = (wished * length) + ahead;
      if (!areJoined(*way, std::min(needed, steps.size())))
        continue;
      if (waiting == Waiting::ForMore && steps.size() < needed)
        return;
      const std::size_t repeats = std::min(wished, (steps.size() - ahead) / length);
      if (repeats > 0 && runBy(*way, repeats))
        break;
    }
  }
  spares.block.reset();
}

bool StepQueue::runBy(Way &way, std::size_t repeats) {
  if (way.plan != nullptr && !backend::load(way.plan->kernel).empty())
    return false;
  if (way.isDue)
    backend::wait();
  const double began = now();
  const double allocating = instance<Heap>().secondsAllocating;
  const std::size_t length = lengthOf(way.plan);
  std::size_t done = 0;
  for (; done < repeats * length; done += length) {
    if (way.plan == nullptr) {
      steps[done].startKernels();
      continue;
    }
    const PipelineOutcome outcome = runPipeline(*way.plan, std::span(steps).subspan(done), spares);
    if (outcome == PipelineOutcome::NoMemory ? spares.mayGrow
                                             : outcome == PipelineOutcome::Unsuited && isTimed())
      way = {way.plan, endless, false};
    if (outcome != PipelineOutcome::Ran)
      break;
  }
  steps.erase(steps.begin(), steps.begin() + static_cast<std::ptrdiff_t>(done));
  if (done > 0 && way.isDue) {
    backend::wait();
    const double seconds = (now() - began - (instance<Heap>().secondsAllocating - allocating)) /
                           static_cast<double>(done);
    way = {way.plan, way.cost > 0 ? std::min(way.cost, seconds) : seconds, false};
  } else if (done > 0 && !isTimed()) {
    ++way.cost;
  }
  return done > 0;
}

} // namespace looplift
