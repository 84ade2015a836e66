// Orders the parallel loops so that neighbouring threads touch neighbouring memory.
//   for (k...) for (i...) a[i][k] = b[i][k];      k goes along x, though it is outermost
// Nests that share scratch memory agree on an order, where their other arrays let them.
#include "analysis/Overlap.h"
#include "analysis/Work.h"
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

/// Indices of scratch arrays, by their place among the array's.
using Indices = std::set<std::pair<Array, std::size_t>>;

Indices movedBy(const Stmt &loop, const Access &access) {
  if (access.array().space != Space::Scratch)
    return {};
  Indices moved;
  const analysis::CellPlace place(access.load);
  for (const auto &[at, index] : llvm::enumerate(place.indices))
    if (analysis::uses(index, loop.target))
      moved.emplace(access.array(), at);
  return moved;
}

/// How many of the accesses go across the layout that nests with `alongX` ask for. A store counts
/// twice.
double crossings(const Stmt &loop, const analysis::Accesses &accesses, const Indices &alongX) {
  double total = 0;
  for (const Access &access : accesses.all) {
    const Indices moved = movedBy(loop, access);
    if (!moved.empty() &&
        llvm::any_of(alongX, [&](const auto &index) { return index.first == access.array(); }) &&
        llvm::none_of(moved, [&](const auto &index) { return alongX.contains(index); }))
      total += access.writes ? 2 : 1;
  }
  return total;
}

/// How far apart neighbouring iterations lie in the program's arrays, summed over the accesses.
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

/// The nest's axes in their best order. Scratch memory will be laid out to suit the nests whose
/// threads go along `lines`, and `others` only settle a tie.
Loops inOrder(const NestPtr &nest, const Indices &lines, const Indices &others, Context &context) {
  Loops axes = axesOf(*nest);
  std::map<const Stmt *, std::tuple<double, double, int>> keys;
  for (const Stmt *loop : axes) {
    const analysis::Accesses &accesses = context.analyses.accesses(nest);
    keys[loop] = {spread(*loop, accesses, context.target) + crossings(*loop, accesses, lines),
                  crossings(*loop, accesses, others), loop->schedule.axis};
  }
  std::ranges::sort(axes, {}, [&](const Stmt *loop) { return keys.at(loop); });
  return axes;
}

} // namespace

Outcome orderAxes(SiteIR site, Context &context) {
  Indices lines;
  for (const NestPtr &nest : site.nests())
    if (usesScratch(nest->body) && !axesOf(*nest).empty()) {
      const Stmt &first = *inOrder(nest, {}, {}, context)[0];
      for (const Access &access : context.analyses.accesses(nest).all)
        if (llvm::any_of(access.context.loops, [](auto *loop) { return analysis::isLine(*loop); }))
          lines.merge(movedBy(first, access));
    }
  Indices others;
  return transform::forEachNest(site, [&](const NestPtr &nest) {
    const Loops before = axesOf(*nest);
    if (before.size() < 2)
      return transform::unchanged(nest);
    const Loops axes = inOrder(nest, lines, others, context);
    for (const Access &access : context.analyses.accesses(nest).all)
      others.merge(movedBy(*axes[0], access));
    if (axes == before)
      return transform::unchanged(nest);
    return transform::unchanged(share(rewritten(*nest, [&](const Stmt &original, Stmt &stmt) {
      if (original.isParallel())
        stmt.schedule.axis = static_cast<int>(std::ranges::find(axes, &original) - axes.begin());
    })));
  });
}

} // namespace looplift::gpu
