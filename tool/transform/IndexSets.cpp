// Splits a loop at the iteration where two subscripts cross.
//   for (i...) p[i] -= p[at];      the iterations before `at`, that one, and those after it
// Likewise at the middle for `a[i]` and `a[n - 1 - i]`, and where `a[(i + 1) % n]` goes round. The
// parts keep the source's order, so the split itself needs no proof.
#include "analysis/Scalars.h"
#include "ir/Extremes.h"
#include "transform/Reorder.h"
#include "transform/Rewriting.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>

namespace looplift::transform {
namespace {

using namespace ir;
using analysis::Access;

constexpr std::size_t MostTries = 3;

/// Where `slope * counter` equals `level`. The slope is positive.
struct Crossing {
  std::int64_t slope;
  Polynomial level;

  bool operator==(const Crossing &) const = default;
};

/// The values that are zero where a subscript jumps, or meets the other.
std::vector<Polynomial> gapsOf(const Polynomial &subscript, const Polynomial &other) {
  std::vector<Polynomial> gaps{subscript - other};
  explore(subscript.toExpr(), [&](Expr part) {
    if (part->op == Op::Remainder || (isComparison(part->op) && isInteger(part[0]->type)))
      gaps.push_back(polynomialOf(part[0]) - polynomialOf(part[1]));
    return part->op != Op::Load;
  });
  return gaps;
}

llvm::SmallVector<Crossing> crossingsIn(const HeldBack &held) {
  const analysis::Accesses &accesses = held.accesses();
  const Expr counter = held.loop.target;
  llvm::SmallVector<Crossing> found;
  const auto add = [&](const Polynomial &gap) {
    const std::int64_t slope = slopeOf(gap, counter).value_or(0);
    const Crossing crossing{std::abs(slope),
                            (Polynomial::atom(counter) * slope - gap) * (slope < 0 ? -1 : 1)};
    if (slope != 0 && found.size() < MostTries && !accesses.varies(crossing.level) &&
        !llvm::is_contained(found, crossing))
      found.push_back(crossing);
  };
  for (const Access &write : accesses.all)
    if (write.writes)
      for (const Access *other : accesses.to(write.array()))
        for (const auto [written, theirs] : llvm::zip(write.subscripts, other->subscripts))
          if (written != theirs && mayConflict(write, *other))
            llvm::for_each(gapsOf(theirs, written), add);
  return found;
}

/// Each part's test tells the analyses which iterations it has. Its bounds only save threads, and
/// may allow one more.
Nests splitAt(const Crossing &crossing, const Nest &nest) {
  const Stmt &loop = nest.body[0];
  const bool up = loop.step > 0;
  const auto clamped = [&](Op inner, Expr one, Expr other, Expr value) {
    return convert(loop.target->type,
                   binary(inner == Op::Min ? Op::Max : Op::Min, convert(Type::I64, other),
                          binary(inner, convert(Type::I64, one), value)));
  };
  const Expr near = binary(Op::Divide, crossing.level.toExpr(), constant(crossing.slope));
  const Expr start = clamped(up ? Op::Min : Op::Max, loop.limit, loop.value, near);
  const Expr limit = clamped(up ? Op::Max : Op::Min, loop.value, loop.limit,
                             binary(Op::Add, near, constant(loop.step)));
  const Op before = up ? Op::Less : Op::Greater;
  const Expr scaled = (Polynomial::atom(loop.target) * crossing.slope).toExpr();

  Nests parts;
  for (const Op side : {before, Op::Equal, mirrored(before)}) {
    Nest part = nest;
    Stmt &copy = part.body[0];
    copy.value = side == before ? loop.value : start;
    copy.limit = side == mirrored(before) ? loop.limit : limit;
    copy.body = {branch(binary(side, scaled, crossing.level.toExpr()), loop.body, {}, loop.where)};
    if (asInteger(tripCount(copy)) == 0)
      continue;
    renewCounters(part.body);
    renewLabels(part.body);
    part.deadRoots.clear();
    part.remarks.emplace_back("split at one iteration");
    parts.push_back(share(std::move(part)));
  }
  return parts;
}

Replacement split(const HeldBack &held) {
  const Nest &nest = *held.nest;
  if (nest.body.size() != 1 || &held.loop != nest.body.data() || std::abs(held.loop.step) != 1 ||
      !held.accesses().isRectangular(held.loop) || !resultsOf(nest).empty() || !held.maySplit() ||
      analysis::Scalars(nest.body).obstacleIn(held.loop))
    return std::nullopt;
  for (const Crossing &crossing : crossingsIn(held)) {
    Nests nests;
    Premises premises;
    for (const NestPtr &part : splitAt(crossing, nest)) {
      const Stmt *loop = heldBackLoop(part, held.site, held.context);
      Replacement further = loop == part->body.data()
                                ? reordered({part, *loop, false, held.site, held.context})
                                : std::nullopt;
      llvm::append_range(nests, further ? std::move(*further).apply(premises) : Nests{part});
    }
    if (!nests.empty() && held.isBeatenBy(nests))
      return Proved(std::move(nests), std::move(premises));
  }
  return std::nullopt;
}

} // namespace

Outcome splitIndexSets(SiteIR site, Context &context) {
  return replaceHeldBack(site, context, split);
}

} // namespace looplift::transform
