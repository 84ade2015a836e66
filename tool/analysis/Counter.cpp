#include "analysis/Counter.h"

#include "analysis/Work.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace looplift::analysis {
namespace {

using namespace ir;

Interval valuesOf(const Stmt &loop) {
  const auto number = [](Expr bound) { return Interval::only(polynomialOf(bound).toExpr()); };
  if (std::abs(loop.step) == 1)
    return Interval::sweep(number(loop.value), number(loop.limit), loop.step);
  return Interval::sweep(number(constant(0)), Interval::only(tripBound(loop)), 1);
}

} // namespace

bool Counter::isGuessed(const Stmt &loop) const {
  return loop.kind != Stmt::Kind::For ||
         (!mostTrips(accesses, loop) && outerOfTriangle(loop) == nullptr);
}

Expr Counter::cautiousTrips(const Stmt &loop) const {
  const Expr most = loop.kind == Stmt::Kind::For ? mostTrips(accesses, loop) : Expr();
  if (!most)
    return real(Type::F64, loop.kind == Stmt::Kind::For && accesses.isPure(tripBound(loop))
                               ? guessTrips(loop)
                               : TripsFromData);
  const bool isWhole = !accesses.varies(tripBound(loop)) && effectsOf(loop).left.empty();
  return convert(Type::F64, isWhole ? most : binary(Op::Min, most, constant(TripsFromData)));
}

std::pair<Expr, double> Counter::count(const Loops &loops) const {
  std::vector<Interval> box;
  std::vector<Expr> factors;
  double weight = 1;
  for (const Stmt *loop : loops) {
    const auto trips = assumed.find(loop);
    if (trips != assumed.end() && trips->second->op == Op::Constant) {
      weight *= trips->second->real;
    } else if (trips != assumed.end()) {
      factors.push_back(trips->second);
    } else if (isGuessed(*loop)) {
      weight *= guessTrips(*loop);
    } else if (accesses.isRectangular(*loop)) {
      box.push_back(valuesOf(*loop));
    } else if (const Expr tile = mostTrips(accesses, *loop)) {
      factors.push_back(tile);
    } else {
      box.push_back(valuesOf(*outerOfTriangle(*loop)));
      weight /= 2;
    }
  }
  if (nest.guard != boolean(true))
    factors.push_back(nest.guard);
  if (!asBox)
    std::ranges::transform(std::exchange(box, {}), std::back_inserter(factors), &Interval::size);
  std::ranges::sort(factors);
  Expr product = box.empty() ? Expr() : volumeOf(box);
  for (const Expr factor : factors)
    product = product ? binary(Op::Multiply, product, convert(Type::F64, factor))
                      : convert(Type::F64, factor);
  return {product ? product : real(Type::F64, 1), weight};
}

void Counter::add(Work::Sum &sum, const Loops &loops, double each) const {
  if (const auto [product, weight] = count(loops); each > 0)
    sum[product] += weight * each;
}

/// A triangular loop is about half as long as the one that it depends on.
const Stmt *Counter::outerOfTriangle(const Stmt &loop) const {
  for (const Stmt *outer : std::views::reverse(accesses.loops.at(&loop).context.loops))
    if (accesses.isRectangular(*outer))
      return accesses.isPure(tripBound(loop)) ? outer : nullptr;
  return nullptr;
}

} // namespace looplift::analysis
