#include "plan/Tuning.h"

#include "plan/SitePlan.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

namespace looplift::plan {
namespace {

using namespace ir;

constexpr int VectorBytes = 16;
/// In all cells of a tile. More would spill registers, and be slow to compile.
constexpr int MostTileOperations = 1600;
/// Words that the cells of a tile would load one by one: what it may have, and what makes it heavy.
constexpr int MostTileWords = 128;
constexpr int HeavyTileWords = 256;
constexpr std::size_t MostPaletteColumns = 24;
constexpr int MostPassOperations = 60;

int wordsOf(Type type) { return (sizeOf(type) + 3) / 4; }

int wordsOfCell(const Stencil &stencil, const Footwork &work) {
  int words = 0;
  for (const auto &[field, use] : work.uses)
    words += wordsOf(stencil.fields[field].type) * static_cast<int>(use.offsets.size());
  return words;
}

/// Vectors along x come first, unless planes share so many loads that two of them gain more.
TileShape shapeFor(const Stencil &stencil, const Footwork &work, const Group &group) {
  int widest = 4;
  std::size_t taps = 0;
  for (const auto &[field, use] : work.uses) {
    if (use.written && !stencil.fields[field].isDense())
      return {};
    widest = std::max(widest, sizeOf(stencil.fields[field].type));
    taps += use.offsets.size();
  }
  const std::size_t axes = group.pieces[0]->axes.size();
  int cells = axes == 0 ? 1 : 16;
  while (cells > 1 && (cells * operationsIn(group) > MostTileOperations ||
                       (cells > 4 && cells * wordsOfCell(stencil, work) > MostTileWords)))
    cells /= 2;
  const bool sharesPlanes = axes > 1 && cells == 4 && taps >= 3 * work.uses.size();
  const int width = std::min(VectorBytes / widest, sharesPlanes ? 2 : cells);
  const bool flat = axes == 1 || taps == work.uses.size();
  return {width, flat ? 1 : std::min(cells / width, 4)};
}

void chooseTiles(Tuning &tuning, const Phase &phase) {
  bool gains = false;
  for (std::size_t at = 0; at < phase.groups.size(); ++at) {
    const Footwork &work = tuning.stencil.groups[at];
    const TileShape shape =
        tuning.tiles.emplace_back(shapeFor(tuning.stencil, work, phase.groups[at]));
    const bool loads =
        std::ranges::any_of(work.uses, [](const auto &use) { return use.second.read; });
    gains = gains || (shape.width > 1 && loads);
    tuning.heavy = tuning.heavy ||
                   shape.width * shape.depth * wordsOfCell(tuning.stencil, work) > HeavyTileWords;
  }
  if (!gains)
    tuning.tiles.clear();
}

/// Fields whose cells multiply or divide other data. One that is only added is more likely an
/// earlier time level, which would spoil the palette for all.
std::set<std::size_t> factorsIn(const Group &group, const Footwork &work) {
  std::set<std::size_t> factors;
  for (std::size_t at = 0; at < group.pieces.size(); ++at) {
    const Piece &piece = *group.pieces[at];
    ExprMap loaded;
    forEachStmt(piece.part.body, [&](const Stmt &stmt) {
      if (stmt.kind != Stmt::Kind::Assign)
        return;
      const Expr value = substitute(stmt.value, loaded);
      if (!isStore(stmt) && hasLoad(value))
        loaded[stmt.target] = value;
      explore(value, [&](Expr product) {
        if (product->op != Op::Multiply && product->op != Op::Divide)
          return product->op != Op::Load;
        for (const int side : {0, 1}) {
          Expr factor = product[side];
          while (factor->op == Op::Convert || factor->op == Op::Negate ||
                 ((factor->op == Op::Multiply || factor->op == Op::Divide) &&
                  hasLoad(factor[0]) != hasLoad(factor[1])))
            factor = factor[hasLoad(factor[0]) ? 0 : factor->operands.size() - 1];
          if (const auto tap = work.taps[at].find(factor);
              tap != work.taps[at].end() && hasLoad(product[1 - side]))
            factors.insert(tap->second.field);
        }
        return true;
      });
    });
  }
  return factors;
}

std::vector<std::size_t> coefficientsOf(const SitePlan &plan, const Stencil &stencil,
                                        const Group &group, const Footwork &work) {
  std::vector<std::size_t> found;
  for (const std::size_t at : factorsIn(group, work)) {
    const Field &field = stencil.fields[at];
    const auto moving = std::ranges::count_if(
        field.strides, [](const Polynomial &stride) { return !stride.isZero(); });
    if (!plan.arrays.at(field.array).written && work.uses.at(at).offsets == std::set{Offset{}} &&
        field.isDense() && moving == std::ssize(group.pieces[0]->axes) && isFloat(field.type) &&
        (found.empty() || stencil.fields[found[0]].type == field.type) &&
        found.size() < MostPaletteColumns)
      found.push_back(at);
  }
  return found;
}

/// For the group with the most coefficients, among those with the most axes.
std::optional<Palette> choosePalette(const SitePlan &plan, const Phase &phase,
                                     const Stencil &stencil) {
  std::optional<Palette> best;
  const auto merit = [&](const Palette &palette) {
    return std::pair(phase.groups[palette.group].pieces[0]->axes.size(), palette.fields.size());
  };
  for (std::size_t at = 0; at < phase.groups.size(); ++at) {
    const Palette palette{at, coefficientsOf(plan, stencil, phase.groups[at], stencil.groups[at])};
    if (!palette.fields.empty() && (!best || merit(palette) > merit(*best)))
      best = palette;
  }
  return best;
}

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
  if (allows("cell-tiles"))
    chooseTiles(tuning, phase);
  if (allows("byte-index") && !tuning.tiles.empty())
    tuning.palette = choosePalette(plan, phase, tuning.stencil);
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
  if (!tuning.tiles.empty())
    text += fmt::format("; tiles of {} x {} cells", tuning.tiles[0].depth, tuning.tiles[0].width);
  if (tuning.palette) {
    text += "; byte index for";
    for (const std::size_t field : tuning.palette->fields)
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
