// Orders the parallel loops so that neighbouring threads touch neighbouring memory.
//   for (k...) for (i...) a[i][k] = b[i][k];      k goes along x, though it is outermost
// A nest that has only scratch memory follows the nests before it.
#include "analysis/Overlap.h"
#include "transform/Pass.h"
#include "transform/Rewriting.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <cmath>

namespace looplift::gpu {
namespace {

using namespace ir;
using analysis::Access;
using transform::Context;
using transform::Outcome;

/// The access's byte, with each loop counted from its start: the start of a tile moves all of it.
Polynomial fromStarts(const Access &access, const analysis::Variance &variance) {
  if (llvm::none_of(access.context.loops,
                    [&](const Stmt *loop) { return variance.varies(loop->value); }))
    return access.byte;
  Expr byte = access.byte.toExpr();
  for (const Stmt *loop : llvm::reverse(access.context.loops))
    byte = substitute(byte, {{loop->target, binary(Op::Add, loop->target, loop->value)}});
  return polynomialOf(byte);
}

/// How far apart neighbouring iterations lie in memory, summed over the accesses. Scratch memory
/// does not count, since it is laid out to suit.
double spread(const Stmt &loop, const analysis::Accesses &accesses, const Target &target) {
  const auto uses = [&](Expr atom) { return mentions(atom, loop.target); };
  double total = 0;
  for (const Access &access : accesses.all) {
    if (access.array().space == Space::Scratch)
      continue;
    double far = 0;
    const Polynomial moving = fromStarts(access, accesses).termsWith(uses);
    for (const auto &[monomial, coefficient] : moving.terms()) {
      const double bytes = std::abs(static_cast<double>(coefficient * loop.step));
      far = std::max(far, monomial.size() > 1
                              ? static_cast<double>(monomial.size())
                              : std::min(bytes / static_cast<double>(target.lineBytes),
                                         1 + (std::log(bytes) / 50)));
    }
    for (std::size_t table = 0; table < access.rows().size(); ++table)
      if (access.rows()[table].hasAtom(uses))
        far = std::max(far, static_cast<double>(access.rows().size() - table + 1));
    total += access.writes ? 2 * far : far;
  }
  return total;
}

/// Indices of scratch arrays, by their place among the array's.
using Indices = std::set<std::pair<Array, std::size_t>>;

Indices movedBy(const Stmt &loop, const Nest &nest) {
  Indices moved;
  forEachCell(nest.body, [&](Expr cell) {
    if (arrayOf(cell).space != Space::Scratch)
      return;
    const analysis::CellPlace place(cell);
    for (const auto &[at, index] : llvm::enumerate(place.indices))
      if (analysis::uses(index, loop.target))
        moved.emplace(arrayOf(cell), at);
  });
  return moved;
}

} // namespace

Outcome orderAxes(SiteIR site, Context &context) {
  Indices alongX;
  return transform::forEachNest(site, [&](const NestPtr &nest) {
    const Loops before = axesOf(*nest);
    if (before.size() < 2)
      return transform::unchanged(nest);
    std::map<const Stmt *, std::tuple<double, std::ptrdiff_t, int>> keys;
    for (const Stmt *loop : before)
      keys[loop] = {spread(*loop, context.analyses.accesses(nest), context.target),
                    -llvm::count_if(movedBy(*loop, *nest),
                                    [&](const auto &index) { return alongX.contains(index); }),
                    loop->schedule.axis};
    Loops axes = before;
    std::ranges::sort(axes, {}, [&](const Stmt *loop) { return keys.at(loop); });
    alongX.merge(movedBy(*axes[0], *nest));
    if (axes == before)
      return transform::unchanged(nest);
    return transform::unchanged(share(rewritten(*nest, [&](const Stmt &original, Stmt &stmt) {
      if (original.isParallel())
        stmt.schedule.axis = static_cast<int>(std::ranges::find(axes, &original) - axes.begin());
    })));
  });
}

} // namespace looplift::gpu
