// Tells the runtime what a stencil of one box does, so that it can save work between launches.
//   for (i...) v[i] = u[i - 1] + u[i + 1];      overwrites v, and three steps can be one time tile
//   for (i...) u[i] = v[i];                     overwrites u, and can be a swap of device memory
// The runtime may then hold a kernel back past the end of its site, which scratch memory does not
// outlast.
#include "analysis/Work.h"
#include "transform/Pass.h"

#include <algorithm>

namespace looplift::gpu {
namespace {

using namespace ir;
using transform::Context;
using transform::Outcome;

constexpr int MostTimeTileOperations = 60;

/// The only field that is written, with the one of its type that is read at the most offsets.
std::optional<Hints::Step> stepOf(const Launch &launch) {
  if (launch.hints.overwritten.size() != 1 || launch.hasResults())
    return std::nullopt;
  const std::map<std::size_t, Stencil::Use> &uses = launch.stencil->patterns[0].uses;
  const auto taps = [](const auto &use) { return use.second.read ? use.second.offsets.size() : 0; };
  const Hints::Step step{std::ranges::max_element(uses, {}, taps)->first,
                         launch.hints.overwritten[0]};
  const Stencil::Field &from = launch.stencil->fields[step.from];
  const bool isStep =
      step.from != step.to && from.type == launch.stencil->fields[step.to].type && from.isDense() &&
      std::ranges::count_if(uses, [](const auto &use) { return use.second.written; }) == 1;
  return isStep ? std::optional(step) : std::nullopt;
}

bool onlyCopies(const Stencil::Pattern &pattern, Hints::Step step) {
  bool copies = pattern.uses.size() == 2 && pattern.uses.at(step.from).isAtOwnCell();
  for (const Section &section : pattern.code)
    forEachStmt(section.body, [&](const Stmt &stmt) {
      copies = copies && (!isStore(stmt) || stmt.value->op == Op::Load);
    });
  return copies;
}

std::optional<Hints::TimeTile> timeTileOf(const Launch &launch, Hints::Step step) {
  const auto &[code, uses] = launch.stencil->patterns[0];
  Hints::TimeTile tile{step, {}, 0};
  for (const Offset &offset : uses.at(step.from).offsets) {
    for (std::size_t axis = 0; axis < offset.size(); ++axis)
      tile.reach[axis] = std::max(tile.reach[axis], std::abs(offset[axis]));
    if (offset[0] != 0 || offset[1] != 0)
      tile.aslant = std::max(tile.aslant, std::abs(offset[2]));
  }
  // With three axes, slanting taps need more planes than shared memory holds.
  const std::size_t axes = launch.boxes[0].axes.size();
  const bool fits =
      std::ranges::max(tile.reach) == 1 && (axes == 2 || (axes == 3 && tile.aslant == 0));
  return fits && isFloat(launch.stencil->fields[step.to].type) && uses.size() <= 3 &&
                 analysis::operationsIn(code) <= MostTimeTileOperations
             ? std::optional(tile)
             : std::nullopt;
}

} // namespace

Outcome hintOverwrites(SiteIR site, Context & /*context*/) {
  for (Launch &launch : site.launches) {
    if (!launch.stencil || launch.boxes.size() > 1 || launch.boxes[0].axes.empty() ||
        std::ranges::any_of(launch.stencil->fields, [](const Stencil::Field &field) {
          return field.buffer.array.space == Space::Scratch;
        }))
      continue;
    for (const auto &[field, use] : launch.stencil->patterns[0].uses)
      if (!use.read && use.isAtOwnCell() && launch.stencil->fields[field].isDense())
        launch.hints.overwritten.push_back(field);
  }
  return site;
}

Outcome hintCopies(SiteIR site, Context & /*context*/) {
  for (Launch &launch : site.launches)
    if (const auto step = stepOf(launch); step && onlyCopies(launch.stencil->patterns[0], *step))
      launch.hints.copy = step;
  return site;
}

Outcome hintTimeTiles(SiteIR site, Context & /*context*/) {
  for (Launch &launch : site.launches)
    if (const auto step = stepOf(launch))
      launch.hints.timeTile = timeTileOf(launch, *step);
  return site;
}

} // namespace looplift::gpu
