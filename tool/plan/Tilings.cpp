#include "plan/Tilings.h"

#include "plan/SitePlan.h"

#include <algorithm>

namespace looplift::plan {
namespace {

using namespace ir;

constexpr int VectorBytes = 16;
/// In all cells of a tile. More would spill registers, and be slow to compile.
constexpr int MostTileOperations = 1600;
/// Words that the cells of a tile would load one by one: the most for a tile of more than four
/// cells, and what makes a tile of four heavy.
constexpr int MostTileWords = 128;
constexpr int HeavyTileWords = 256;
/// With more fields than this to wait for, more threads gain more than larger tiles.
constexpr std::size_t ManyFields = 10;
constexpr std::size_t MostPaletteColumns = 24;

/// Vectors along x come first, unless planes share so many loads that two of them gain more.
TileShape shapeFor(const Stencil &stencil, const Footwork &work, const Group &group,
                   std::size_t indexed) {
  int widest = 4;
  int words = 0;
  std::size_t taps = 0;
  for (const auto &[at, use] : work.uses) {
    const Field &field = stencil.fields[at];
    if (use.written && !field.isDense())
      return {};
    widest = std::max(widest, sizeOf(field.type));
    words += (sizeOf(field.type) + 3) / 4 * static_cast<int>(use.offsets.size());
    taps += use.offsets.size();
  }
  const std::size_t axes = group.pieces[0]->axes.size();
  int cells = axes == 0 ? 1 : work.uses.size() - indexed > ManyFields ? 2 : 16;
  while (cells > 1 && (cells * operationsIn(group) > MostTileOperations ||
                       (cells > 4 && cells * words > MostTileWords)))
    cells /= 2;
  const bool sharesPlanes = axes > 1 && cells == 4 && taps >= 3 * work.uses.size();
  const int width = std::min(VectorBytes / widest, sharesPlanes ? 2 : cells);
  const bool flat = axes == 1 || taps == work.uses.size();
  const int depth = flat ? 1 : std::min(cells / width, 4);
  return {width, depth, width * depth == 4 && 4 * words > HeavyTileWords};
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

} // namespace

bool Tiling::isHeavy() const { return std::ranges::any_of(shapes, &TileShape::heavy); }

std::vector<Tiling> chooseTilings(const SitePlan &plan, const Phase &phase, const Stencil &stencil,
                                  const Options &options) {
  const auto axesOf = [&](std::size_t group) { return phase.groups[group].pieces[0]->axes.size(); };
  Tiling plain;
  Tiling best;
  bool gains = false;
  for (std::size_t at = 0; at < phase.groups.size(); ++at) {
    const Footwork &work = stencil.groups[at];
    plain.shapes.push_back(shapeFor(stencil, work, phase.groups[at], 0));
    gains =
        gains || (plain.shapes[at].width > 1 &&
                  std::ranges::any_of(work.uses, [](const auto &use) { return use.second.read; }));
    // The palette goes to the group with the most coefficients, among those with the most axes.
    const std::vector<std::size_t> fields = coefficientsOf(plan, stencil, phase.groups[at], work);
    if (!fields.empty() &&
        (best.indexed.empty() || std::pair(axesOf(at), fields.size()) >
                                     std::pair(axesOf(best.indexedGroup), best.indexed.size())))
      best = {{}, at, fields};
  }
  if (!gains || options.disabled.contains("cell-tiles"))
    return {};
  if (best.indexed.empty() || options.disabled.contains("byte-index"))
    return {plain};
  const std::size_t group = best.indexedGroup;
  best.shapes = plain.shapes;
  best.shapes[group] =
      shapeFor(stencil, stencil.groups[group], phase.groups[group], best.indexed.size());
  return {best, plain};
}

} // namespace looplift::plan
