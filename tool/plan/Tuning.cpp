#include "plan/Tuning.h"

#include "plan/SitePlan.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

namespace looplift::plan {
namespace {

using namespace ir;

constexpr int MostPassOperations = 60;

/// The only field that is written, with the one of its type that is read at the most offsets.
std::optional<Step> stepOf(const Tuning &tuning) {
  const Footwork &work = tuning.stencil.groups[0];
  const auto isWritten = [](const auto &use) { return use.second.written; };
  if (tuning.overwritten.size() != 1 || std::ranges::count_if(work.uses, isWritten) != 1)
    return std::nullopt;
  const Step step{std::ranges::max_element(work.uses, {},
                                           [](const auto &use) {
                                             return use.second.read ? use.second.offsets.size() : 0;
                                           })
                      ->first,
                  tuning.overwritten[0]};
  const Field &from = tuning.stencil.fields[step.from];
  const Field &to = tuning.stencil.fields[step.to];
  return step.from != step.to && from.type == to.type && from.isDense() && to.isDense() &&
                 work.uses.at(step.to).offsets == std::set{Offset{}}
             ? std::optional(step)
             : std::nullopt;
}

bool onlyCopies(const Group &group, const Footwork &work, Step step) {
  bool copies = work.uses.size() == 2 && work.uses.at(step.from).offsets == std::set{Offset{}};
  for (const Piece *piece : group.pieces)
    forEachStmt(piece->part.body, [&](const Stmt &stmt) {
      copies = copies && (!isStore(stmt) || stmt.value->op == Op::Load);
    });
  return copies;
}

std::optional<Pass> choosePass(const Stencil &stencil, const Group &group, Step step) {
  const Footwork &work = stencil.groups[0];
  Pass pass{step, {}, 0};
  for (const Offset &offset : work.uses.at(step.from).offsets) {
    for (std::size_t axis = 0; axis < offset.size(); ++axis)
      pass.reach[axis] = std::max(pass.reach[axis], std::abs(offset[axis]));
    if (offset[0] != 0 || offset[1] != 0)
      pass.aslant = std::max(pass.aslant, std::abs(offset[2]));
  }
  // With three axes, slanting taps need more planes than shared memory holds.
  const std::size_t axes = group.pieces[0]->axes.size();
  const bool fits =
      std::ranges::max(pass.reach) == 1 && (axes == 2 || (axes == 3 && pass.aslant == 0));
  return fits && isFloat(stencil.fields[step.to].type) && work.uses.size() <= 3 &&
                 operationsIn(group) <= MostPassOperations
             ? std::optional(pass)
             : std::nullopt;
}

} // namespace

std::optional<Tuning> tune(const SitePlan &plan, const Phase &phase, const Options &options) {
  std::optional<Stencil> stencil = stencilOf(plan, phase);
  if (!stencil)
    return std::nullopt;
  Tuning tuning{std::move(*stencil)};
  const auto allows = [&](const char *name) { return !options.disabled.contains(name); };
  const Group &first = phase.groups[0];
  if (phase.groups.size() == 1 && !first.pieces[0]->axes.empty())
    for (const auto &[field, use] : tuning.stencil.groups[0].uses)
      if (!use.read && use.offsets == std::set{Offset{}} && tuning.stencil.fields[field].isDense())
        tuning.overwritten.push_back(field);
  if (!phase.groups.back().pieces.back()->results.empty())
    return tuning;
  tuning.tilings = chooseTilings(plan, phase, tuning.stencil, options);
  if (const std::optional<Step> step = stepOf(tuning)) {
    if (allows("swaps") && onlyCopies(first, tuning.stencil.groups[0], *step))
      tuning.copy = step;
    if (allows("passes"))
      tuning.pass = choosePass(tuning.stencil, first, *step);
  }
  return tuning;
}

std::string print(const Tuning &tuning) {
  const auto name = [&](std::size_t field) {
    return tuning.stencil.fields[field].array.root->name;
  };
  std::string text;
  if (!tuning.tilings.empty()) {
    const Tiling &best = tuning.tilings[0];
    text += fmt::format("; {} x {} cells a thread", best.shapes[0].depth, best.shapes[0].width);
    text += best.indexed.empty() ? "" : "; byte index for";
    for (const std::size_t field : best.indexed)
      text += " " + name(field);
  }
  if (tuning.pass)
    text += fmt::format("; passes from {} to {}", name(tuning.pass->step.from),
                        name(tuning.pass->step.to));
  if (tuning.copy)
    text += fmt::format("; swap of {} and {}", name(tuning.copy->from), name(tuning.copy->to));
  return text;
}

} // namespace looplift::plan
