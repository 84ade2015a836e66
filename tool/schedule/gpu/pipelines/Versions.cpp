#include "schedule/gpu/pipelines/Versions.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace looplift::gpu {
namespace {

using namespace ir;
using Version = Pipeline::Version;
using Storing = Version::Storing;
using Run = Pipeline::Run;

/// How many turns later than a plane a stage can tap it. A neighbour's cell needs a barrier.
int delayOf(const Offset &by) { return by[2] + (by[0] != 0 || by[1] != 0 ? 1 : 0); }

/// Whether the producer is sure to assign the field wherever the consumer taps it.
bool covers(const Stage &producer, std::size_t field, const Stage &consumer, const Offset &by,
            unsigned wrappedAxes) {
  const auto isAtMost = [](const Polynomial &a, const Polynomial &b) {
    return (b - a).asConstant().value_or(-1) >= 0;
  };
  for (std::size_t axis = 0; axis < by.size(); ++axis) {
    const auto &outer = producer.ends[axis];
    const auto &inner = consumer.ends[axis];
    if ((wrappedAxes >> axis & 1U) == 0 &&
        !(outer && inner && isAtMost(outer->first, inner->first + by[axis]) &&
          isAtMost(inner->second + by[axis], outer->second)))
      return false;
  }
  return !producer.outputs.at(field).isAssigned;
}

class Planner {
public:
  Planner(const Step &step, int steps, const Rotation &rotation)
      : step(step), plan{.steps = steps, .sources = rotation}, arrayOf(noRotation(step)),
        latest(arrayOf), writers(arrayOf.size()) {
    for (const std::size_t array : arrayOf)
      plan.versions.push_back({array});
    for (int at = 0; at < steps; ++at)
      addStep(at);
  }

  std::optional<Pipeline> run(NextStep next) && {
    // A version that goes to a spare needs all its cells, which may call for more spares.
    for (const Pipeline bare = plan;;) {
      chooseStores(next);
      findMargins();
      const std::set<std::size_t> spared = findSpared();
      if (spared == plan.spared)
        break;
      plan = bare;
      plan.spared = spared;
    }
    if (!plan.spared.empty() && arrayOf != noRotation(step))
      return std::nullopt;
    findTrails();
    findAges();
    return std::move(plan);
  }

private:
  void addStep(int number) {
    for (std::size_t at = 0; at < step.stages.size(); ++at) {
      Run &run = plan.runs.emplace_back(at, number);
      for (const auto &[tap, value] : step.stages[at].taps)
        run.inputs[tap.field] = latest[arrayOf[tap.field]];
      for (const auto &[field, output] : step.stages[at].outputs) {
        const std::size_t array = arrayOf[field];
        run.outputs[field] = plan.versions.size();
        plan.versions.push_back({.array = array, .prior = latest[array]});
        latest[array] = run.outputs[field];
        producers[latest[array]] = {at, field};
        writers[array].emplace_back(at, field);
      }
    }
    const Rotation before = arrayOf;
    for (std::size_t field = 0; field < before.size(); ++field)
      arrayOf[field] = before[plan.sources[field]];
  }

  [[nodiscard]] bool isConditional(std::size_t array) const {
    const auto [stage, field] = writers[array][0];
    return static_cast<bool>(step.stages[stage].outputs.at(field).isAssigned);
  }

  /// Whether the same cells are assigned each time that the array is written, with equal scalars.
  [[nodiscard]] bool hasSteadyCells(std::size_t array) const {
    if (!llvm::all_equal(writers[array]))
      return false;
    const auto [at, field] = writers[array][0];
    const Stage &stage = step.stages[at];
    return !isConditional(array) ||
           std::ranges::none_of(
               stage.tapsOf(stage.outputs.at(field).isAssigned), [&](const Stage::Tap &tap) {
                 return step.writes(tap.field) || plan.sources[tap.field] != tap.field;
               });
  }

  /// Whether the next step assigns those cells again before it reads any.
  [[nodiscard]] bool isOverwrittenNext(std::size_t array) const {
    const auto [writer, field] = writers[array][0];
    return hasSteadyCells(array) && arrayOf[field] == array &&
           std::ranges::none_of(std::span(step.stages).first(writer + 1), [&](const Stage &stage) {
             return llvm::any_of(stage.taps,
                                 [&](const auto &tap) { return tap.first.field == field; });
           });
  }

  void chooseStores(NextStep next) {
    for (std::size_t array = 0; array < writers.size(); ++array) {
      if (writers[array].empty())
        continue;
      Version &last = plan.versions[latest[array]];
      const bool isLeftOut = next == NextStep::Known && isOverwrittenNext(array);
      const bool isOnce = writers[array].size() == 1;
      if (isLeftOut)
        plan.looksAhead = true;
      else if (!plan.spared.contains(array) && (isOnce || hasSteadyCells(array)))
        last.storing = Storing::Assigned;
      else
        last.storing = Storing::All;
      plan.needsEqualValues |=
          isConditional(array) && (isLeftOut || (last.storing == Storing::Assigned && !isOnce));
    }
  }

  void findMargins() {
    tapped.clear();
    // Those whose cells matter where their stage does not assign them.
    std::set<std::size_t> whole;
    const auto need = [&](std::size_t at, const Offset &by, const Reach &margin) {
      plan.versions[at].isLive = true;
      plan.versions[at].margin.cover(by, margin);
    };
    std::vector<Run> runs;
    for (Run &run : llvm::reverse(plan.runs)) {
      const Stage &stage = step.stages[run.stage];
      bool matters = stage.hasResults;
      for (const auto &[field, at] : run.outputs) {
        Version &version = plan.versions[at];
        matters = matters || version.isLive || version.storing != Storing::Nothing;
        run.margin.cover({}, version.margin);
        if (!whole.contains(at) && version.storing != Storing::All) {
          version.prior.reset();
          continue;
        }
        need(*version.prior, {}, version.margin);
        whole.insert(*version.prior);
        if (*version.prior < writers.size() && !stage.outputs.at(field).isAssigned)
          plan.versions[*version.prior].overwriter = run.stage;
      }
      if (!matters)
        continue;
      for (const auto &[field, at] : run.outputs)
        plan.versions[at].isLive = true;
      for (const auto &[tap, value] : stage.taps) {
        const std::size_t at = run.inputs.at(tap.field);
        need(at, tap.offset, run.margin);
        tapped.insert(at);
        if (const auto producer = producers.find(at);
            producer != producers.end() &&
            !covers(step.stages[producer->second.first], producer->second.second, stage, tap.offset,
                    step.wrappedAxes()))
          whole.insert(at);
      }
      plan.halo.cover({}, run.margin);
      runs.insert(runs.begin(), run);
    }
    plan.runs = std::move(runs);
    for (const std::size_t at : tapped)
      plan.versions[at].overwriter.reset();
    for (const Version &version : plan.versions)
      plan.halo.cover({}, version.margin);
  }

  /// A block may load what another stores only if it makes no use of it.
  [[nodiscard]] std::set<std::size_t> findSpared() const {
    std::set<std::size_t> spared = plan.spared;
    for (std::size_t array = 0; array < writers.size(); ++array) {
      const Storing storing = plan.versions[latest[array]].storing;
      if (storing != Storing::Nothing && plan.versions[array].margin != Reach() &&
          (storing == Storing::All || tapped.contains(array)))
        spared.insert(array);
    }
    return spared;
  }

  /// Each stage runs as early as it can, and each array is loaded as late.
  void findTrails() {
    std::map<std::size_t, int> loaded;
    const auto useAt = [&](std::size_t version, int trail) {
      if (version < writers.size()) {
        int &least = loaded.try_emplace(version, trail).first->second;
        least = std::min(least, trail);
      }
    };
    for (Run &run : plan.runs) {
      const Stage &stage = step.stages[run.stage];
      for (const auto &[tap, value] : stage.taps)
        run.trail = std::max(run.trail,
                             plan.versions[run.inputs.at(tap.field)].trail + delayOf(tap.offset));
      for (const auto &[field, at] : run.outputs)
        if (const std::optional<std::size_t> prior = plan.versions[at].prior)
          run.trail = std::max(run.trail, plan.versions[*prior].trail);

      for (const auto &[tap, value] : stage.taps)
        useAt(run.inputs.at(tap.field), run.trail - delayOf(tap.offset));
      for (const auto &[field, at] : run.outputs) {
        Version &version = plan.versions[at];
        version.trail = run.trail;
        if (version.prior)
          useAt(*version.prior, run.trail);
        // A thread must have loaded its cell before it stores to it.
        if (version.storing != Storing::Nothing)
          useAt(version.array, run.trail);
      }
      plan.lag = std::max(plan.lag, run.trail);
      plan.lead = std::max(plan.lead, run.margin.before[2] - run.trail);
    }
    for (const auto &[array, trail] : loaded)
      if (Version &version = plan.versions[array]; version.isLive) {
        version.trail = trail;
        plan.lead = std::max(plan.lead, version.margin.before[2] - trail + 1);
      }
  }

  void findAges() {
    for (const Run &run : plan.runs) {
      for (const auto &[tap, value] : step.stages[run.stage].taps) {
        Version &version = plan.versions[run.inputs.at(tap.field)];
        const auto [x, y, z] = tap.offset;
        const int age = run.trail - z - version.trail;
        if (x == 0)
          version.ages = std::max(version.ages, age + 1);
        if (x != 0 || y != 0)
          version.sharedAges.insert(age);
      }
      for (const auto &[field, at] : run.outputs)
        if (const std::optional<std::size_t> prior = plan.versions[at].prior) {
          Version &version = plan.versions[*prior];
          version.ages = std::max(version.ages, run.trail - version.trail + 1);
        }
    }
    for (Version &version : plan.versions)
      if (!version.sharedAges.empty())
        version.ages = std::max(version.ages, *version.sharedAges.begin());
  }

  const Step &step;
  Pipeline plan;
  /// In the step to come: the array that each field is, and each array's latest version.
  Rotation arrayOf;
  std::vector<std::size_t> latest;
  /// For each array: the stage that writes it each time, and as which field.
  std::vector<std::vector<std::pair<std::size_t, std::size_t>>> writers;
  /// The same for each version that is not in memory.
  std::map<std::size_t, std::pair<std::size_t, std::size_t>> producers;
  std::set<std::size_t> tapped;
};

} // namespace

std::optional<Pipeline> pipelineOf(const Step &step, int steps, const Rotation &rotation,
                                   NextStep next) {
  return Planner(step, steps, rotation).run(next);
}

} // namespace looplift::gpu
