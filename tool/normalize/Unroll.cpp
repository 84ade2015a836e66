// for q in [0, 3) s = s + f[i + shift[q]];      s = s + f[i - 1]; s = s + f[i]; s = s + f[i + 1];
// The subscripts then have bounds and distances that the analyses can see.
// Likewise `for q in [0, 3) p[q] = p[q] + v[i][q]` becomes three sums into fixed cells.
#include "ir/Address.h"
#include "normalize/ExtremeCells.h"
#include "normalize/Passes.h"

#include <algorithm>

namespace looplift::normalize {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

constexpr std::int64_t MostTrips = 32;
constexpr std::int64_t MostStatements = 600;

/// A short loop may be all the parallelism there is, unless the loops round it have this much.
constexpr std::int64_t EnoughIterations = 256;

bool looksUpTable(const Stmt &loop) {
  bool found = false;
  forEachStmt(loop.body, [&](const Stmt &stmt) {
    for (const Expr operand : operandsOf(stmt))
      found =
          found || anyOf(operand, [&](Expr part) {
            return part->op == Op::Element && !isStorage(part[0]) && mentions(part[1], loop.target);
          });
  });
  return found;
}

/// The arrays that the region only ever adds to, or keeps extrema in, by their routes.
std::set<Route> findTotals(const Body &body) {
  std::set<Route> totals;
  std::set<Route> others;
  forEachStmt(body, [&](const Stmt &stmt) {
    const bool adds =
        isStore(stmt) && isFloat(stmt.target->type) && addsTo(stmt.value, stmt.target);
    for (const Expr part : {stmt.target, stmt.value, stmt.limit})
      if (part)
        explore(part, [&](Expr cell) {
          if (cell->op == Op::Load && cell->type != Type::Pointer)
            (adds && cell == stmt.target ? totals : others).insert(routeOf(cell[0]));
          return true;
        });
  });
  std::erase_if(totals, [&](const Route &route) { return others.contains(route); });
  for (const Expr cell : findExtremeCells(body))
    totals.insert(routeOf(cell[0]));
  return totals;
}

struct Facts {
  ExprSet changing;
  std::set<Route> totals;
};

/// Whether it stores to a few cells of a total, which only it and the loops in it choose.
bool choosesTotals(const Stmt &loop, const Facts &facts) {
  bool found = false;
  forEachStmt(loop.body, [&](const Stmt &store) {
    if (!isStore(store) || !mentions(store.target, loop.target) ||
        !facts.totals.contains(routeOf(store.target[0])))
      return;
    ExprSet others = facts.changing;
    std::int64_t cells = 1;
    forEachStmt(loop, [&](const Stmt &inner) {
      if (inner.kind == Kind::For && mentions(store.target, inner.target) && cells <= MostSums) {
        cells *= std::min(asInteger(tripCount(inner)).value_or(INT64_MAX), MostSums + 1);
        others.erase(inner.target);
      }
    });
    const bool looksUp = anyOf(store.target[0], [&](Expr part) {
      return part->op == Op::Load && part->type != Type::Pointer && mentions(part, loop.target);
    });
    found = found || (cells <= MostSums && !looksUp && !mentionsAny(store.target, others));
  });
  return found;
}

void unroll(Body &body, std::int64_t iterationsAround, const Facts &facts) {
  Body result;
  for (Stmt &stmt : body) {
    const auto trips = stmt.kind == Kind::For ? asInteger(tripCount(stmt)) : std::nullopt;
    const std::int64_t own = isLoop(stmt) ? trips.value_or(EnoughIterations) : 1;
    const std::int64_t inside =
        std::min(iterationsAround * std::min(own, EnoughIterations), EnoughIterations);
    unroll(stmt.body, inside, facts);
    unroll(stmt.otherwise, inside, facts);
    std::int64_t statements = 0;
    forEachStmt(stmt.body, [&](const Stmt &) { ++statements; });
    if (trips && *trips <= MostTrips && iterationsAround >= EnoughIterations &&
        *trips * statements <= MostStatements &&
        !mentionsAny(stmt.value, effectsOf(stmt).assigned) && !hasLoad(stmt.value) &&
        (looksUpTable(stmt) || choosesTotals(stmt, facts)))
      append(result, unrolled(stmt));
    else
      result.push_back(std::move(stmt));
  }
  body = std::move(result);
}

} // namespace

Body iterationAt(const Stmt &loop, Expr counter) {
  Body copy = loop.body;
  ExprMap renamed{{loop.target, counter}};
  forEachStmt(copy, [&](const Stmt &stmt) {
    if ((stmt.kind == Kind::Declare || stmt.kind == Kind::For) && stmt.target->op == Op::Variable)
      renamed[stmt.target] = variable(stmt.target->name, stmt.target->type);
  });
  substitute(copy, renamed);
  renewLabels(copy);
  return copy;
}

Body unrolled(const Stmt &loop) {
  const std::int64_t trips = *asInteger(tripCount(loop));
  const Type type = loop.target->type;
  Body all;
  for (std::int64_t trip = 0; trip < trips; ++trip)
    append(all, iterationAt(loop, binary(Op::Add, loop.value, integer(type, trip * loop.step))));
  return all;
}

void unrollShortLoops(Body &body) { unroll(body, 1, {effectsOf(body).assigned, findTotals(body)}); }

} // namespace looplift::normalize
