// Lays out each scratch array so that neighbouring threads touch neighbouring cells.
//   parallel j along x { for i: t_copies(j, i) = ... }      t_copies(i, j)
// A row whose index moves with the threads' first axis becomes the innermost subscript.
#include "analysis/Variance.h"
#include "transform/Pass.h"
#include "transform/Rewriting.h"

#include <algorithm>

namespace looplift::transform {
namespace {

using namespace ir;

/// How the site's nests go through one array.
struct Walk {
  Type type;
  /// For each row's index, and last for the cell's: how many accesses move it with the first axis.
  std::vector<int> votes;
  /// Whether a row has more than one cell.
  bool hasCells = false;
};

std::map<Array, Walk> walksOf(const Nests &nests) {
  std::map<Array, Walk> walks;
  for (const NestPtr &nest : nests) {
    const Loops axes = axesOf(*nest);
    forEachCell(nest->body, [&](Expr cell) {
      if (arrayOf(cell).space != Space::Scratch)
        return;
      std::vector<Polynomial> indices = subscriptsOf(cell);
      indices.resize(bufferOf(cell).rows);
      indices.push_back(byteOf(cell));
      Walk &walk = walks.try_emplace(arrayOf(cell), cell->type, std::vector<int>(indices.size()))
                       .first->second;
      walk.hasCells = walk.hasCells || !indices.back().isZero();
      for (std::size_t at = 0; at < indices.size() && !axes.empty(); ++at)
        walk.votes[at] += analysis::uses(indices[at], axes[0]->target);
    });
  }
  return walks;
}

/// An array with one of its rows' indices moved to the end.
struct Interleaved {
  Array array;
  std::size_t row;

  [[nodiscard]] Expr cellFor(Expr original) const {
    const int size = sizeOf(original->type);
    std::vector<Polynomial> subscripts = subscriptsOf(original);
    subscripts.resize(bufferOf(original).rows);
    const Polynomial innermost = subscripts[row];
    subscripts.erase(subscripts.begin() + static_cast<std::ptrdiff_t>(row));
    if (subscripts.size() < array.tables.size())
      subscripts.push_back(byteOf(original).dividedBy(size));
    subscripts.insert(subscripts.end(), {innermost, 0});
    const std::vector<Polynomial> strides = {size, 1};
    return load(original->type,
                cell({array, array.tables.size(), strides}, subscripts, provenanceOf(original)));
  }
};

} // namespace

Outcome layOutScratch(SiteIR site, Context & /*context*/) {
  std::map<Array, Interleaved> interleaved;
  for (const auto &[array, walk] : walksOf(site.nests())) {
    // Of equals the innermost wins, which changes least.
    const auto votes = std::span(walk.votes).first(walk.votes.size() - (walk.hasCells ? 0 : 1));
    const auto best = static_cast<std::size_t>(
                          votes.rend() - std::ranges::max_element(votes.rbegin(), votes.rend())) -
                      1;
    Array held = array;
    if (best < array.tables.size()) {
      held = {variable(array.name(), Type::Pointer),
              std::vector<Table>(array.tables.size() - (walk.hasCells ? 0 : 1)), Space::Scratch};
      interleaved[array] = {held, best};
    }
    (site.arrays[held] = layoutOf(held, walk.type)).written = true;
  }
  return forEachNest(site, [&](const NestPtr &nest) {
    if (interleaved.empty() || !usesScratch(nest->body))
      return unchanged(nest);
    Nest changed = *nest;
    replaceLoads(changed.body, [&](Expr load) {
      const auto found = interleaved.find(arrayOf(load));
      return found == interleaved.end() ? Expr() : found->second.cellFor(load);
    });
    return unchanged(share(std::move(changed)));
  });
}

} // namespace looplift::transform
