// Gives stencils kernels that march through tiles of planes, and go over memory once.
//   flux(f, u); update(v, u, f);       `pipelines`: one kernel, in which f passes through registers
//   for (t...) { that; swap(u, v); }   `passes`: one for several steps, which never stores f
// The runtime times them, so the rules here only spare nvcc those that have little chance.
#include "analysis/Work.h"
#include "ir/site/Checks.h"
#include "ir/site/Guesses.h"
#include "schedule/gpu/pipelines/Shapes.h"
#include "schedule/gpu/pipelines/Stages.h"
#include "schedule/gpu/pipelines/Versions.h"

#include <algorithm>

namespace looplift::gpu {
namespace {

using namespace ir;
using transform::Context;
using transform::Outcome;

constexpr std::size_t MostLaunches = 8;
/// Of one field. With fewer the cache serves as well, and with more it is what a kernel waits for.
constexpr std::size_t FewTaps = 5;
constexpr std::size_t ManyTaps = 20;
/// Of a step that is worth the longest time tile, and of all the steps of any.
constexpr int LightStep = 40;
constexpr int MostJoinedOperations = 600;
constexpr std::size_t FewFields = 3;

bool suitsPipelines(const SiteIR &site) {
  return site.narrowIndices && !isChecked(site) && !usuallyGuesses(site) && site.keptSums.empty();
}

bool passesCellsOn(const Step &step) {
  std::set<std::size_t> written;
  for (const Stage &stage : step.stages) {
    if (llvm::any_of(stage.taps,
                     [&](const auto &tap) { return written.contains(tap.first.field); }))
      return true;
    for (const auto &[field, output] : stage.outputs)
      written.insert(field);
  }
  return false;
}

/// Whether a pipeline that stores all may beat the launches' own kernels.
bool mayGainAlone(const Step &step, const SiteIR &site) {
  std::size_t taps = 0;
  for (std::size_t field = 0; field < step.fields.size(); ++field)
    taps = std::max(taps, step.offsetsOf(field).size());
  if (step.firstLaunch < step.lastLaunch)
    return taps > 1 && passesCellsOn(step);
  if (!site.launches[step.firstLaunch].variants.empty())
    return step.axes == 3 && taps >= ManyTaps;
  return taps >= FewTaps &&
         (step.axes == 3 || step.wrappedAxes() != 0 || step.stages.back().hasResults);
}

/// As a step that is repeated does, and a difference or a mean of neighbours does not.
bool spreads(const Step &step, const Pipeline &pipeline) {
  const Reach &halo = pipeline.halo;
  for (std::size_t axis = 0; axis < halo.before.size(); ++axis)
    if (step.stages[0].counters[axis] &&
        (step.fields.size() <= FewFields ? halo.along(axis)
                                         : std::min(halo.before[axis], halo.after[axis])) == 0)
      return false;
  return true;
}

bool addJoined(Step &step, int steps, const Rotation &rotation) {
  std::optional<Pipeline> pipeline = pipelineOf(step, steps, rotation, NextStep::Known);
  if (!pipeline || !spreads(step, *pipeline) ||
      (steps == 1 &&
       (step.stages.size() == 1 || (!pipeline->looksAhead && pipeline->spared.empty()))))
    return false;
  pipeline = withShape(step, std::move(*pipeline));
  if (pipeline)
    step.pipelines.push_back(std::move(*pipeline));
  return pipeline.has_value();
}

/// The longest two or three that fit. A plane has the smaller halos, and so the longer ones.
void addTimeTiles(Step &step, const Rotation &rotation) {
  int operations = 0;
  for (const Stage &stage : step.stages)
    operations += analysis::operationsIn(stage.code);
  const bool isLight = operations <= LightStep && step.stages.size() == 1;
  int wanted = isLight || step.stages.size() > 1 ? 3 : 2;
  for (int steps = (step.axes == 3 ? 3 : 4) + (isLight ? 1 : 0); steps > 0 && wanted > 0; --steps)
    if ((steps == 1 || steps * operations <= MostJoinedOperations) &&
        addJoined(step, steps, rotation))
      --wanted;
}

} // namespace

Outcome formPipelines(SiteIR site, Context &context) {
  for (std::size_t first = 0; first < site.launches.size() && suitsPipelines(site); ++first)
    for (std::size_t end = std::min(first + MostLaunches, site.launches.size()); end > first;
         --end) {
      std::optional<Step> step = stepOf(site, first, end - 1, context);
      if (!step || !mayGainAlone(*step, site))
        continue;
      const std::optional<Pipeline> whole =
          pipelineOf(*step, 1, noRotation(*step), NextStep::Unknown);
      std::optional<Pipeline> shaped =
          whole && whole->spared.empty() ? withShape(*step, *whole) : std::nullopt;
      if (!shaped)
        continue;
      step->pipelines.push_back(std::move(*shaped));
      site.steps.push_back(std::make_shared<const Step>(std::move(*step)));
      first = end - 1;
      break;
    }
  return site;
}

Outcome joinSteps(SiteIR site, Context &context) {
  if (site.launches.empty() || !suitsPipelines(site) || site.hasResults())
    return site;
  const std::size_t last = site.launches.size() - 1;
  const bool isWhole =
      !site.steps.empty() && site.steps[0]->firstLaunch == 0 && site.steps[0]->lastLaunch == last;
  std::optional<Step> step = isWhole ? *site.steps[0] : stepOf(site, 0, last, context);
  if (!step)
    return site;
  const std::size_t before = step->pipelines.size();
  for (const Rotation &rotation : guessRotations(*step))
    addTimeTiles(*step, rotation);
  if (step->pipelines.size() > before)
    site.steps = {std::make_shared<const Step>(std::move(*step))};
  return site;
}

} // namespace looplift::gpu
