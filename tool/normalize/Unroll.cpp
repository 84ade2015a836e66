// for q in [0, 3) s = s + f[i + shift[q]];      s = s + f[i - 1]; s = s + f[i]; s = s + f[i + 1];
// The subscripts then have bounds and distances that the analyses can see.
#include "normalize/Passes.h"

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

Body unrolled(const Stmt &loop, std::int64_t trips) {
  const Type type = loop.target->type;
  Body all;
  for (std::int64_t trip = 0; trip < trips; ++trip) {
    Body copy = loop.body;
    ExprMap renamed{{loop.target, binary(Op::Add, loop.value, integer(type, trip * loop.step))}};
    forEachStmt(copy, [&](const Stmt &stmt) {
      if ((stmt.kind == Kind::Declare || stmt.kind == Kind::For) && stmt.target->op == Op::Variable)
        renamed[stmt.target] = variable(stmt.target->name, stmt.target->type);
    });
    substitute(copy, renamed);
    renewLabels(copy);
    append(all, std::move(copy));
  }
  return all;
}

void unroll(Body &body, std::int64_t iterationsAround) {
  Body result;
  for (Stmt &stmt : body) {
    const auto trips = stmt.kind == Kind::For ? asInteger(tripCount(stmt)) : std::nullopt;
    const std::int64_t own = isLoop(stmt) ? trips.value_or(EnoughIterations) : 1;
    const std::int64_t inside =
        std::min(iterationsAround * std::min(own, EnoughIterations), EnoughIterations);
    unroll(stmt.body, inside);
    unroll(stmt.otherwise, inside);
    std::int64_t statements = 0;
    forEachStmt(stmt.body, [&](const Stmt &) { ++statements; });
    if (trips && *trips <= MostTrips && iterationsAround >= EnoughIterations &&
        *trips * statements <= MostStatements &&
        !mentionsAny(stmt.value, effectsOf(stmt).assigned) && !hasLoad(stmt.value) &&
        looksUpTable(stmt))
      append(result, unrolled(stmt, *trips));
    else
      result.push_back(std::move(stmt));
  }
  body = std::move(result);
}

} // namespace

void unrollShortLoops(Body &body) { unroll(body, 1); }

} // namespace looplift::normalize
