// Lays out each scratch array so that neighbouring threads touch neighbouring cells.
//   parallel j along x { for i: t_copies(j, i) = ... }      t_copies(i, j)
// A row whose index moves with the threads' first axis becomes the innermost subscript. If the
// cells move with it, each member of their structs gets a row.
#include "analysis/Overlap.h"
#include "analysis/Variance.h"
#include "transform/Pass.h"
#include "transform/Rewriting.h"
#include "transform/Scanned.h"

#include <algorithm>
#include <numeric>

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
  /// The bytes of a struct: what all that is not constant in its accesses is a multiple of.
  std::int64_t structBytes = 0;
  /// Whether all the threads of some nest read the same cells.
  bool isCommon = false;
};

std::map<Array, Walk> walksOf(const Nests &nests) {
  std::map<Array, Walk> walks;
  for (const NestPtr &nest : nests) {
    const Loops axes = axesOf(*nest);
    const analysis::Variance variance(nest->body);
    forEachCell(nest->body, [&](Expr cell) {
      if (arrayOf(cell).space != Space::Scratch)
        return;
      const std::vector<Polynomial> indices = analysis::CellPlace(cell).indices;
      Walk &walk = walks.try_emplace(arrayOf(cell), cell->type, std::vector<int>(indices.size()))
                       .first->second;
      walk.hasCells = walk.hasCells || !indices.back().isZero();
      walk.structBytes =
          std::gcd(walk.structBytes, (indices.back() - indices.back().coefficient({})).content());
      for (std::size_t at = 0; at < indices.size() && !axes.empty(); ++at)
        walk.votes[at] += analysis::uses(indices[at], axes[0]->target);
      walk.isCommon |= !axes.empty() && variance.isPure(cell[0]) && variance.varies(cell[0]) &&
                       std::ranges::none_of(
                           axes, [&](const Stmt *axis) { return mentions(cell, axis->target); });
    });
  }
  return walks;
}

/// What becomes of an array: one of its rows' indices moves to the end, or else its members do to
/// the rows.
struct Rearranged {
  Array array;
  std::optional<std::size_t> row;
  std::int64_t structBytes = 0;

  [[nodiscard]] Expr cellFor(Expr original) const {
    const int size = sizeOf(original->type);
    std::vector<Polynomial> subscripts = analysis::CellPlace(original).indices;
    const Polynomial byte = subscripts.back();
    subscripts.pop_back();
    if (row) {
      const Polynomial innermost = subscripts[*row];
      subscripts.erase(subscripts.begin() + static_cast<std::ptrdiff_t>(*row));
      if (subscripts.size() < array.tables.size())
        subscripts.push_back(byte.dividedBy(size));
      subscripts.push_back(innermost);
    } else {
      const std::int64_t member =
          ((byte.coefficient({}) % structBytes) + structBytes) % structBytes;
      subscripts.insert(subscripts.end(), {member / size, (byte - member).dividedBy(structBytes)});
    }
    subscripts.emplace_back();
    const std::vector<Polynomial> strides = {size, 1};
    return load(original->type,
                cell({array, array.tables.size(), strides}, subscripts, provenanceOf(original)));
  }
};

std::optional<Rearranged> rearrange(const Array &array, const Walk &walk, const Target &target) {
  const auto withRows = [&](std::size_t rows) {
    return Array{variable(array.name(), Type::Pointer), std::vector<Table>(rows), Space::Scratch};
  };
  if (walk.isCommon && walk.hasCells)
    return std::nullopt;
  // Of equals the innermost wins, which changes least.
  const auto votes = std::span(walk.votes).first(walk.votes.size() - (walk.hasCells ? 0 : 1));
  const auto best = static_cast<std::size_t>(
                        votes.rend() - std::ranges::max_element(votes.rbegin(), votes.rend())) -
                    1;
  if (best < array.tables.size())
    return Rearranged{withRows(array.tables.size() - (walk.hasCells ? 0 : 1)), best};
  const std::int64_t members = walk.structBytes / sizeOf(walk.type);
  if (members > 1 && members <= target.mostMembers * target.mostMembers)
    return Rearranged{withRows(array.tables.size() + 1), std::nullopt, walk.structBytes};
  return std::nullopt;
}

} // namespace

Outcome layOutScratch(SiteIR site, Context &context) {
  std::map<Array, Rearranged> rearranged;
  for (const auto &[array, walk] : walksOf(site.nests())) {
    if (array == site.draws)
      continue;
    Array held = array;
    if (const std::optional<Rearranged> found =
            isScanned(array, site) ? std::nullopt : rearrange(array, walk, context.target))
      held = rearranged.emplace(array, *found).first->second.array;
    (site.arrays[held] = layoutOf(held, walk.type)).written = true;
  }
  return forEachNest(site, [&](const NestPtr &nest) {
    if (rearranged.empty() || !usesScratch(nest->body))
      return unchanged(nest);
    Nest changed = *nest;
    replaceLoads(changed.body, [&](Expr load) {
      const auto found = rearranged.find(arrayOf(load));
      return found == rearranged.end() ? Expr() : found->second.cellFor(load);
    });
    return unchanged(share(std::move(changed)));
  });
}

} // namespace looplift::transform
