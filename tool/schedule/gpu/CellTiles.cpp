// Chooses how many cells of a stencil a thread does, and which coefficients go through a
// dictionary.
//   e[i][j] = ca[i][j] * e[i][j] + cb[i][j] * (h[i][j] - h[i - 1][j]);      4 x 4 cells; ca and cb
#include "analysis/Work.h"
#include "transform/Pass.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>

namespace looplift::gpu {
namespace {

using namespace ir;
using transform::Context;
using transform::Outcome;

constexpr int VectorBytes = 16;
/// In all cells of a tile. More would spill registers, and be slow to compile.
constexpr int MostTileOperations = 1600;
/// Words that the cells of a tile would load one by one: the most for a tile of more than four
/// cells, and what makes a tile of four take so many registers that fewer blocks fit.
constexpr int MostTileWords = 128;
constexpr int HeavyTileWords = 256;
/// Many taps may still fit the largest tile, if its cells have most of them in common.
constexpr std::size_t ManyTaps = 20;
constexpr std::size_t MostSharedLoads = 72;
/// With more fields than this to wait for, more threads gain more than larger tiles.
constexpr std::size_t ManyFields = 10;
constexpr std::size_t MostDictionaryColumns = 24;

/// The distinct vectors that the cells of such a tile load.
std::size_t loadsOf(const Stencil &stencil, std::size_t box, int width, int depth) {
  std::set<std::tuple<std::size_t, int, int, int>> vectors;
  for (const auto &[field, use] : stencil.patterns[box].uses)
    for (const auto &[x, y, z] : use.offsets)
      for (int cell = 0; cell < width * depth && stencil.fields[field].isDense(); ++cell)
        vectors.emplace(field, llvm::divideFloorSigned(x + (cell % width), width), y,
                        z + (cell / width));
  return vectors.size();
}

/// Vectors along x come first, unless planes share so many loads that two of them gain more.
void addShape(const Launch &launch, std::size_t box, CellTiles &tiles) {
  const auto &[code, uses] = launch.stencil->patterns[box];
  int widest = 4;
  int words = 0;
  std::size_t taps = 0;
  for (const auto &[at, use] : uses) {
    const Stencil::Field &field = launch.stencil->fields[at];
    if (use.written && !field.isDense()) {
      tiles.shapes.emplace_back();
      return;
    }
    widest = std::max(widest, sizeOf(field.type));
    words += (sizeOf(field.type) + 3) / 4 * static_cast<int>(use.offsets.size());
    taps += use.offsets.size();
  }
  const std::size_t axes = launch.boxes[box].axes.size();
  const std::size_t indexed =
      tiles.dictionary && tiles.dictionary->box == box ? tiles.dictionary->fields.size() : 0;
  const int operations = analysis::operationsIn(code);
  int cells = axes == 0 ? 1 : uses.size() - indexed > ManyFields ? 2 : 16;
  if (const int width = VectorBytes / widest;
      axes == 3 && cells == 16 && taps >= ManyTaps &&
      4 * width * operations <= MostTileOperations &&
      loadsOf(*launch.stencil, box, width, 4) <= MostSharedLoads) {
    tiles.shapes.push_back({width, 4});
    return;
  }
  while (cells > 1 &&
         (cells * operations > MostTileOperations || (cells > 4 && cells * words > MostTileWords)))
    cells /= 2;
  const bool sharesPlanes = axes > 1 && cells == 4 && taps >= 3 * uses.size();
  const int width = std::min(VectorBytes / widest, sharesPlanes ? 2 : cells);
  const bool flat = axes == 1 || taps == uses.size();
  const int depth = flat ? 1 : std::min(cells / width, 4);
  const bool heavy = width * depth == 4 && 4 * words > HeavyTileWords;
  tiles.shapes.push_back({width, depth, heavy && depth > 1});
  tiles.residentBlocks = std::min(tiles.residentBlocks, heavy ? 3 : 4);
}

CellTiles tilesFor(const Launch &launch, std::optional<CellTiles::Dictionary> dictionary) {
  CellTiles tiles{.residentBlocks = 4, .dictionary = std::move(dictionary)};
  for (std::size_t box = 0; box < launch.boxes.size(); ++box)
    addShape(launch, box, tiles);
  return tiles;
}

/// The load that a value is, but for factors that load nothing.
Expr bareFactor(Expr factor) {
  while (factor->op == Op::Convert || factor->op == Op::Negate ||
         ((factor->op == Op::Multiply || factor->op == Op::Divide) &&
          hasLoad(factor[0]) != hasLoad(factor[1])))
    factor = factor[hasLoad(factor[0]) ? 0 : factor->operands.size() - 1];
  return factor->op == Op::Load ? factor : Expr();
}

/// Fields whose cells multiply or divide other data. One that is only added is more likely an
/// earlier time level, which would spoil the dictionary for all.
std::set<std::size_t> factorsIn(const Stencil &stencil, const ThreadCode &code) {
  std::set<std::size_t> factors;
  for (const Section &section : code) {
    ExprMap loaded;
    forEachStmt(section.body, [&](const Stmt &stmt) {
      if (stmt.kind != Stmt::Kind::Assign)
        return;
      const Expr value = substitute(stmt.value, loaded);
      if (!isStore(stmt) && hasLoad(value))
        loaded[stmt.target] = value;
      explore(value, [&](Expr product) {
        if (product->op == Op::Multiply || product->op == Op::Divide)
          for (const int side : {0, 1})
            if (const Expr factor = bareFactor(product[side]); factor && hasLoad(product[1 - side]))
              factors.insert(stencil.fieldOf(factor));
        return product->op != Op::Load;
      });
    });
  }
  return factors;
}

std::vector<std::size_t> coefficientsOf(const Launch &launch, std::size_t box, const SiteIR &site) {
  const Stencil &stencil = *launch.stencil;
  std::vector<std::size_t> found;
  for (const std::size_t at : factorsIn(stencil, stencil.patterns[box].code)) {
    const Stencil::Field &field = stencil.fields[at];
    const auto moving = std::ranges::count_if(
        field.buffer.strides, [](const Polynomial &stride) { return !stride.isZero(); });
    if (!site.arrays.at(field.buffer.array).written &&
        stencil.patterns[box].uses.at(at).isAtOwnCell() && field.isDense() &&
        moving == std::ssize(launch.boxes[box].axes) && isFloat(field.type) &&
        (found.empty() || stencil.fields[found[0]].type == field.type) &&
        found.size() < MostDictionaryColumns)
      found.push_back(at);
  }
  return found;
}

} // namespace

Outcome tileCells(SiteIR site, Context & /*context*/) {
  for (Launch &launch : site.launches) {
    if (!launch.stencil || launch.hasResults())
      continue;
    CellTiles tiles = tilesFor(launch, std::nullopt);
    bool gains = false;
    for (std::size_t box = 0; box < launch.boxes.size(); ++box)
      for (const auto &[field, use] : launch.stencil->patterns[box].uses)
        gains = gains || (tiles.shapes[box].width > 1 && use.read);
    if (gains)
      launch.variants.emplace_back(std::move(tiles));
  }
  return site;
}

Outcome useDictionaries(SiteIR site, Context & /*context*/) {
  for (Launch &launch : site.launches) {
    if (launch.variants.empty() || !std::holds_alternative<CellTiles>(launch.variants[0]))
      continue;
    // It goes to the box with the most coefficients, among those with the most axes.
    const auto worth = [&](const CellTiles::Dictionary &some) {
      return std::pair(launch.boxes[some.box].axes.size(), some.fields.size());
    };
    std::optional<CellTiles::Dictionary> best;
    for (std::size_t box = 0; box < launch.boxes.size(); ++box)
      if (CellTiles::Dictionary own{box, coefficientsOf(launch, box, site)};
          !own.fields.empty() && (!best || worth(own) > worth(*best)))
        best = std::move(own);
    if (best)
      launch.variants.insert(launch.variants.begin(), tilesFor(launch, std::move(best)));
  }
  return site;
}

} // namespace looplift::gpu
