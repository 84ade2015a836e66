#include "plan/Axes.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <cmath>

namespace looplift::plan {
namespace {

using namespace ir;
using analysis::Access;

/// The access's byte, with each loop counted from its start: the start of a tile moves all of it.
Polynomial fromStarts(const Access &access) {
  Expr byte = access.byte.toExpr();
  for (const Stmt *loop : llvm::reverse(access.context.loops))
    byte = substitute(byte, {{loop->target, binary(Op::Add, loop->target, loop->value)}});
  return polynomialOf(byte);
}

/// How far apart neighbouring iterations lie in memory, summed over the accesses.
double spread(const Piece &piece, const Stmt &loop) {
  constexpr double LineBytes = 128;
  const auto uses = [&](Expr atom) { return mentions(atom, loop.target); };
  double total = 0;
  for (const Access &access : piece.accesses.all) {
    double far = 0;
    const Polynomial moving = fromStarts(access).termsWith(uses);
    for (const auto &[monomial, coefficient] : moving.terms()) {
      const double bytes = std::abs(static_cast<double>(coefficient * loop.step));
      far = std::max(far, monomial.size() > 1
                              ? static_cast<double>(monomial.size())
                              : std::min(bytes / LineBytes, 1 + (std::log(bytes) / 50)));
    }
    for (std::size_t table = 0; table < access.rows.size(); ++table)
      if (access.rows[table].hasAtom(uses))
        far = std::max(far, static_cast<double>(access.rows.size() - table + 1));
    total += access.writes ? 2 * far : far;
  }
  return total;
}

} // namespace

std::vector<const Stmt *> orderAxes(const Piece &piece) {
  std::vector<const Stmt *> axes = piece.threads;
  std::ranges::sort(axes, {}, [&](const Stmt *loop) {
    return std::pair(spread(piece, *loop),
                     -std::ssize(piece.accesses.loops.at(loop).context.loops));
  });
  return axes;
}

} // namespace looplift::plan
