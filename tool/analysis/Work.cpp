#include "analysis/Work.h"

#include <algorithm>

namespace looplift::analysis {
namespace {

using namespace ir;

constexpr double UsualTrips = 256;

/// Of the statement itself.
int ownOperations(const Stmt &stmt) {
  constexpr int CallOperations = 15;
  int count = isStore(stmt);
  if (stmt.kind == Stmt::Kind::Reduce && stmt.reduction.kind != Reduction::Kind::Last)
    count += isStore(stmt) ? 2 : 1;
  if (stmt.value && stmt.kind != Stmt::Kind::For)
    explore(stmt.value, [&](Expr part) {
      count += part->op == Op::Call ? CallOperations : !part->operands.empty();
      return part->op != Op::Load;
    });
  return count;
}

void addCosts(const Body &body, std::size_t own, std::vector<Cost> &costs) {
  for (const Stmt &stmt : body) {
    costs[own].operations += ownOperations(stmt);
    if (isLoop(stmt)) {
      costs.push_back({0, costs[own].loops});
      costs.back().loops.push_back(&stmt);
    }
    addCosts(stmt.body, isLoop(stmt) ? costs.size() - 1 : own, costs);
    addCosts(stmt.otherwise, own, costs);
  }
}

} // namespace

int operationsIn(const Stmt &stmt) {
  return ownOperations(stmt) + operationsIn(stmt.body) + operationsIn(stmt.otherwise);
}

int operationsIn(const Body &body) {
  int count = 0;
  for (const Stmt &stmt : body)
    count += operationsIn(stmt);
  return count;
}

int operationsIn(const ThreadCode &code) {
  int count = 0;
  for (const Section &section : code)
    count += operationsIn(section.body);
  return count;
}

std::vector<Cost> countOperations(const Body &body) {
  std::vector<Cost> costs(1);
  addCosts(body, 0, costs);
  return costs;
}

double guessTrips(const Stmt &loop) {
  if (loop.kind != Stmt::Kind::For)
    return TripsFromData;
  if (const auto trips = asInteger(tripCount(loop)))
    return static_cast<double>(*trips);
  return hasLoad(loop.value) ? TripsFromData : UsualTrips;
}

bool isLine(const Stmt &stmt) {
  constexpr double FewestCells = 32;
  return stmt.kind == Stmt::Kind::For && stmt.schedule.kind == Schedule::Kind::Serial &&
         guessTrips(stmt) >= FewestCells;
}

double guessIterations(const Loops &loops) {
  double count = 1;
  for (const Stmt *loop : loops)
    count *= guessTrips(*loop);
  return count;
}

double guessOperations(const Body &body) {
  double count = 0;
  for (const auto &[operations, loops] : countOperations(body))
    count += operations * guessIterations(loops);
  return count;
}

Expr mostTrips(const Variance &variance, const Stmt &loop) {
  if (const Expr trips = tripBound(loop); !variance.varies(trips))
    return binary(Op::Max, trips, zero(Type::I64));
  // Either side of a clipped bound gives at least as many iterations.
  for (const auto bound : {&Stmt::limit, &Stmt::value}) {
    const Expr clipped = loop.*bound;
    const bool upper = (bound == &Stmt::limit) == (loop.step > 0);
    if (clipped->op != (upper ? Op::Min : Op::Max))
      continue;
    for (const Expr side : clipped->operands) {
      Stmt wider{.kind = loop.kind, .value = loop.value, .limit = loop.limit, .step = loop.step};
      wider.*bound = side;
      if (const Expr trips = mostTrips(variance, wider))
        return trips;
    }
  }
  return {};
}

bool takesAnyValues(Expr expr) {
  return !anyOf(expr, [](Expr part) {
    const bool divides =
        (part->op == Op::Divide || part->op == Op::Remainder) && !isFloat(part->type);
    return part->op == Op::Element || (divides && asInteger(part[1]).value_or(0) <= 0);
  });
}

} // namespace looplift::analysis
