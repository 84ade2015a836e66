// Counts a site's work in terms of its parameters, for the runtime's cost model.
//   for (i = 1; i < n; i++) b[i] = a[i - 1] + a[i];      4 operations and 16 bytes, n - 1 times
#include "analysis/Work.h"
#include "transform/Pass.h"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <utility>

namespace looplift::transform {
namespace {

using namespace ir;
using analysis::Access;
using analysis::Accesses;

Interval valuesOf(const Stmt &loop) {
  const auto number = [](Expr bound) { return Interval::only(polynomialOf(bound).toExpr()); };
  if (std::abs(loop.step) == 1)
    return Interval::sweep(number(loop.value), number(loop.limit), loop.step);
  return Interval::sweep(number(constant(0)), Interval::only(tripBound(loop)), 1);
}

/// How often the code within some of a nest's loops runs: a weight, and a value of the host.
class Counter {
public:
  /// With `asBox`, loops stand in a box, which the footprints may name too.
  Counter(const Nest &nest, const Accesses &accesses, bool asBox)
      : nest(nest), accesses(accesses), asBox(asBox) {}

  [[nodiscard]] std::pair<Expr, double> count(const Loops &loops) const {
    std::vector<Interval> box;
    std::vector<Expr> factors;
    double weight = 1;
    for (const Stmt *loop : loops) {
      if (loop->kind != Stmt::Kind::For) {
        weight *= analysis::guessTrips(*loop);
        continue;
      }
      if (accesses.isRectangular(*loop)) {
        box.push_back(valuesOf(*loop));
      } else if (const Expr tile = analysis::mostTrips(accesses, *loop)) {
        factors.push_back(tile);
      } else if (const Stmt *outer = outerOfTriangle(*loop)) {
        box.push_back(valuesOf(*outer));
        weight /= 2;
      } else {
        weight *= analysis::guessTrips(*loop);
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

  void add(Work::Sum &sum, const Loops &loops, double each) const {
    if (const auto [product, weight] = count(loops); each > 0)
      sum[product] += weight * each;
  }

private:
  /// A triangular loop is about half as long as the one that it depends on.
  [[nodiscard]] const Stmt *outerOfTriangle(const Stmt &loop) const {
    for (const Stmt *outer : std::views::reverse(accesses.loops.at(&loop).context.loops))
      if (accesses.isRectangular(*outer))
        return accesses.isPure(tripBound(loop)) ? outer : nullptr;
    return nullptr;
  }

  const Nest &nest;
  const Accesses &accesses;
  bool asBox;
};

Loops loopsThatMove(const Access &access, const Accesses &accesses) {
  Loops loops;
  // Where data says that a loop starts, as for a CSR matrix's row, it starts somewhere new each
  // time.
  bool movesOn = false;
  for (const Stmt *loop : std::views::reverse(access.context.loops))
    if (movesOn || mentions(access.load, loop->target)) {
      loops.insert(loops.begin(), loop);
      movesOn = movesOn || !accesses.isPure(loop->value);
    }
  return loops;
}

/// Tells the members of a struct apart, but not a cell from its neighbours.
std::int64_t placeInCell(const Access &access, const Loops &moving) {
  std::int64_t stride = 0;
  for (const Stmt *loop : moving)
    stride = std::gcd(stride, access.byte.coefficient({loop->target}));
  return stride == 0 ? 0 : (access.byte.coefficient({}) % stride + stride) % stride;
}

} // namespace

Outcome countWork(SiteIR site, Context &context) {
  Work &work = site.work;
  const Nests nests = site.nests();
  std::set<std::tuple<Array, std::pair<Expr, double>, std::int64_t>> counted;
  double mostOperations = -1;
  for (const NestPtr &nest : nests) {
    const Accesses &accesses = context.analyses.accesses(nest);
    const Counter counter(*nest, accesses, nests.size() == 1);
    for (const auto &[operations, loops] : analysis::countOperations(nest->body))
      counter.add(work.operations, loops, operations);
    for (const Access &access : accesses.all) {
      const Loops moving = loopsThatMove(access, accesses);
      if (counted.emplace(access.array(), counter.count(moving), placeInCell(access, moving))
              .second)
        counter.add(work.bytes, moving, access.width());
    }

    Loops threads = parallelLoopsOf(*nest);
    if (threads.empty() && hasLoop(nest->body) && context.purpose == Purpose::Launch) {
      const auto waves = std::get<analysis::Mapping>(context.analyses.directMapping(nest, site));
      threads = waves.loops;
      counter.add(work.waves, {waves.solved}, static_cast<double>(waves.weights.size()));
    }
    if (const double operations = analysis::guessOperations(nest->body);
        operations > mostOperations) {
      mostOperations = operations;
      work.threads.clear();
      counter.add(work.threads, threads, 1);
    }
  }
  return site;
}

} // namespace looplift::transform
