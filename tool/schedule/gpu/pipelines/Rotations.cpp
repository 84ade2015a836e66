#include "schedule/gpu/pipelines/Rotations.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <numeric>

namespace looplift::gpu {
namespace {

using namespace ir;
using Tap = Stage::Tap;

bool hasNeighbours(const Step &step, std::size_t field) {
  return std::ranges::any_of(step.offsetsOf(field), [](Offset by) { return by != Offset{}; });
}

/// The variables that are terms of its value, as they are.
ExprSet termsOf(Expr variable, const Body &code) {
  ExprSet terms{variable};
  for (const Stmt &stmt : llvm::reverse(code))
    if (stmt.kind == Stmt::Kind::Assign && terms.contains(stmt.target))
      explore(stmt.value, [&](Expr part) {
        if (part->op == Op::Variable)
          terms.insert(part);
        return part->op == Op::Add || part->op == Op::Subtract || part->op == Op::Negate ||
               part->op == Op::Convert;
      });
  return terms;
}

/// An output that nothing later in the step reads, and so may be the next step's input.
class Level {
public:
  Level(const Step &step, const Stage &stage, std::size_t field)
      : step(step), stage(stage), field(field), taps(stage.tapsOf(stage.outputs.at(field).value)),
        terms(termsOf(stage.outputs.at(field).value, joined(stage.code))) {}

  /// Among the fields that are not taken: the level before it, or the one before that.
  [[nodiscard]] std::optional<std::size_t> earlier(const Rotation &taken, bool isLatest) const {
    std::optional<std::size_t> best;
    for (std::size_t other = 0; other < step.fields.size(); ++other)
      if (taken[other] == other && !step.writes(other) &&
          step.fields[other].type == step.fields[field].type &&
          (isLatest ? hasNeighbours(step, other) && countOf(other) > 0
                    : !hasNeighbours(step, other) && isTerm(other)) &&
          (!best || likenessOf(other) > likenessOf(*best)))
        best = other;
    return best;
  }

  const Step &step;
  const Stage &stage;
  std::size_t field;

private:
  [[nodiscard]] bool isTerm(std::size_t other) const {
    const auto own = stage.taps.find({other, {}});
    return own != stage.taps.end() && terms.contains(own->second);
  }
  [[nodiscard]] std::int64_t countOf(std::size_t other) const {
    return std::ranges::count(taps, other, &Tap::field);
  }
  [[nodiscard]] std::tuple<bool, bool, std::int64_t, bool> likenessOf(std::size_t other) const {
    const auto memberOf = [&](std::size_t at) {
      return step.fields[at].buffer.origin.coefficient({});
    };
    return {memberOf(other) == memberOf(field), isTerm(other), countOf(other),
            taps.contains({other, {}})};
  }

  std::set<Tap> taps;
  ExprSet terms;
};

std::vector<Level> levelsOf(const Step &step) {
  std::vector<Level> levels;
  for (const Stage &stage : step.stages)
    for (const auto &[field, output] : stage.outputs)
      if (!hasNeighbours(step, field) && std::ranges::none_of(step.stages, [&](const Stage &other) {
            return &other != &stage &&
                   (other.outputs.contains(field) || other.taps.contains({field, {}}));
          }))
        levels.emplace_back(step, stage, field);
  return levels;
}

/// Whether it taps a field, and writes that no sooner.
bool updatesInPlace(const Step &step) {
  std::set<std::size_t> written;
  for (const Stage &stage : step.stages) {
    for (const auto &[tap, value] : stage.taps)
      if (tap.offset != Offset{} && step.writes(tap.field) && !written.contains(tap.field))
        return true;
    for (const auto &[field, output] : stage.outputs)
      written.insert(field);
  }
  return false;
}

} // namespace

Rotation noRotation(const Step &step) {
  Rotation none(step.fields.size());
  std::iota(none.begin(), none.end(), 0);
  return none;
}

std::vector<Rotation> guessRotations(const Step &step) {
  Rotation swaps = noRotation(step);
  if (updatesInPlace(step))
    return {swaps};
  Rotation threes = swaps;
  for (const Level &level : levelsOf(step)) {
    const std::optional<std::size_t> latest = level.earlier(swaps, true);
    if (!latest)
      continue;
    std::swap(swaps[*latest], swaps[level.field]);
    std::swap(threes[*latest], threes[level.field]);
    if (const std::optional<std::size_t> oldest = level.earlier(threes, false))
      std::swap(threes[*oldest], threes[level.field]);
  }
  if (swaps == noRotation(step))
    return {};
  if (threes == swaps)
    return {swaps};
  return {swaps, threes};
}

} // namespace looplift::gpu
