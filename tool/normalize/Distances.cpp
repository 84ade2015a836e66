// ((long)&row[j] - (long)row) / 8      j
// &row[j] < &row[n]                    j < n
// Pointers into one array differ as their subscripts do, so a kernel needs no address for that.
#include "ir/Address.h"
#include "ir/Polynomial.h"
#include "normalize/Passes.h"

#include <numeric>

namespace looplift::normalize {
namespace {

using namespace ir;

/// Their bytes from the base that they share, if they do.
std::optional<std::pair<Polynomial, Polynomial>> offsetsOf(Expr first, Expr second) {
  const Expr base = baseOf(first);
  if (first->type != Type::Pointer || second->type != Type::Pointer || baseOf(second) != base)
    return std::nullopt;
  return std::pair(polynomialOf(first) - polynomialOf(base),
                   polynomialOf(second) - polynomialOf(base));
}

Expr folded(Expr expr);

/// In units of so many bytes, or null.
Expr distanceIn(Expr difference, std::int64_t unit) {
  if (difference->op != Op::Subtract || difference->type != Type::I64 ||
      difference[0]->op != Op::Convert || difference[1]->op != Op::Convert)
    return {};
  const auto offsets = offsetsOf(difference[0][0], difference[1][0]);
  if (!offsets || unit <= 0)
    return {};
  const auto &[to, from] = *offsets;
  // Loads must not cancel: only a launch can tell that no store lies between them.
  const Polynomial loaded = from.termsWith(hasLoad);
  const Polynomial rest = to - (from - loaded);
  if (std::gcd(rest.content(), loaded.content()) % unit != 0)
    return {};
  return folded(
      binary(Op::Subtract, rest.dividedBy(unit).toExpr(), loaded.dividedBy(unit).toExpr()));
}

Expr folded(Expr expr) {
  return rewrite(expr, [](Expr part) {
    if (part->op == Op::Divide)
      return distanceIn(part[0], asInteger(part[1]).value_or(0));
    const auto offsets = isComparison(part->op) ? offsetsOf(part[0], part[1]) : std::nullopt;
    if (!offsets)
      return distanceIn(part, 1);
    const auto &[left, right] = *offsets;
    const std::int64_t unit = std::max<std::int64_t>(std::gcd(left.content(), right.content()), 1);
    return folded(binary(part->op, left.dividedBy(unit).toExpr(), right.dividedBy(unit).toExpr()));
  });
}

} // namespace

void foldDistances(Body &body) { rewriteOperands(body, folded); }

} // namespace looplift::normalize
