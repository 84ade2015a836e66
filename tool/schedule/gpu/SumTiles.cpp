// Adds a variant that stores few of the terms of a sum in source order, if each thread has one.
//   for (i...) dot += x[i] * y[i];                          tiles of neighbouring ranks
//   for (i...) for (j...) { v[i][j] = u[i - 1][j] + ...; error += ...; }      segments of rows
// A stencil needs its neighbours in the cache, which bricks of segments keep there. Such a kernel
// may run twice.
#include "analysis/Work.h"
#include "ir/site/Checks.h"
#include "transform/Pass.h"

#include <llvm/ADT/STLExtras.h>

#include <bit>

namespace looplift::gpu {
namespace {

using namespace ir;
using analysis::Access;
using transform::Context;
using transform::Outcome;

/// Of shared memory, for each thread of a tile.
constexpr int LeafBytes = 128;
/// More sums by segments would pass the 4 KB of a kernel's parameters.
constexpr std::size_t MostSegmented = 3;
constexpr int ShortestLeaf = 4;
/// Beside a longer body, storing the terms costs little.
constexpr int MostOperations = 400;
/// Of all the cells that are laid out together.
constexpr int MostUnrolled = 200;

bool hasOneTermEach(const Launch &launch) {
  const Box &box = launch.boxes[0];
  const Loops loops = parallelLoopsOf(*box.nests.back());
  bool addsToArrays = false;
  for (const Section &section : box.code)
    forEachStmt(section.body, [&](const Stmt &stmt) {
      addsToArrays = addsToArrays || (stmt.kind == Stmt::Kind::Reduce && isStore(stmt));
    });
  return !launch.sums().empty() && !addsToArrays && launch.variants.empty() && !hasChecks(launch) &&
         llvm::all_of(launch.sums(), [](const OrderedSum &sum) { return sum.isOneEach; }) &&
         llvm::equal(llvm::reverse(loops), axesOf(*box.nests.back())) &&
         llvm::none_of(box.code, [](const Section &section) { return hasLoop(section.body); }) &&
         analysis::operationsIn(box.code) <= MostOperations;
}

/// Whether a second run would do just what the first did, if no two arrays are one.
bool canRunTwice(const Box &box, Context &context) {
  std::set<Array> later;
  for (const NestPtr &nest : llvm::reverse(box.nests)) {
    const analysis::Accesses &accesses = context.analyses.accesses(nest);
    later.insert(accesses.written.begin(), accesses.written.end());
    for (const Access &access : accesses.all)
      if (access.writes ? access.reduces()
                        : later.contains(access.array()) && !accesses.rereads(access))
        return false;
  }
  return true;
}

/// Whether a thread loads cells of one array that differ along the outermost axis.
bool readsNeighbours(const Box &box, Context &context) {
  for (const NestPtr &nest : box.nests) {
    const Expr outermost = axesOf(*nest).back()->target;
    std::map<Array, std::set<Polynomial>> subscripts;
    for (const Access &access : context.analyses.accesses(nest).all)
      for (const Polynomial &subscript : access.subscripts)
        if (!access.writes && analysis::uses(subscript, outermost) &&
            subscripts[access.array()].insert(subscript).second &&
            subscripts[access.array()].size() > 1)
          return true;
  }
  return false;
}

} // namespace

Outcome tileSums(SiteIR site, Context &context) {
  for (Launch &launch : site.launches) {
    if (!hasOneTermEach(launch))
      continue;
    const Box &box = launch.boxes[0];
    SumTiles tiles{SumTiles::Shape::Segments};
    if (box.axes.size() == 1 || launch.sums().size() > MostSegmented ||
        !readsNeighbours(box, context) || !canRunTwice(box, context)) {
      tiles.shape = SumTiles::Shape::Ranks;
      int bytes = 0;
      for (const OrderedSum &sum : launch.sums())
        bytes += sizeOf(sum.term);
      const auto leaf = std::bit_floor<unsigned>(LeafBytes / bytes);
      if (leaf < ShortestLeaf)
        continue;
      const auto fitting =
          std::bit_floor<unsigned>(MostUnrolled / std::max(analysis::operationsIn(box.code), 1));
      tiles.leaf = static_cast<int>(leaf);
      tiles.unrolled = static_cast<int>(std::clamp(fitting, 1U, leaf));
    }
    launch.variants.emplace_back(tiles);
  }
  return site;
}

} // namespace looplift::gpu
