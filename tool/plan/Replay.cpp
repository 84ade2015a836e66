#include "plan/Replay.h"

#include <algorithm>

namespace looplift::plan {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

constexpr std::int64_t MostTrips = 32768;

/// Whether it is the only assignment to a number that the rest of the loop reads, and computes it
/// from nothing else that changes.
bool advancesCoordinate(const Stmt &stmt, const Stmt &loop) {
  if (stmt.kind != Kind::Assign || stmt.target->op != Op::Variable || !isFloat(stmt.target->type) ||
      !mentions(stmt.value, stmt.target) || hasLoad(stmt.value))
    return false;
  ExprSet others = effectsOf(loop).assigned;
  others.erase(stmt.target);
  bool read = false;
  bool assigned = false;
  for (const Stmt &other : loop.body) {
    if (&other == &stmt)
      continue;
    const Effects effects = effectsOf(other);
    read = read || effects.read.contains(stmt.target);
    assigned = assigned || effects.assigned.contains(stmt.target);
  }
  return read && !assigned && !mentionsAny(stmt.value, others);
}

} // namespace

std::optional<Part> replayCoordinates(const Part &part) {
  if (part.body.size() != 1)
    return std::nullopt;
  const Stmt &loop = part.body.front();
  const Effects effects = effectsOf(loop);
  if (loop.kind != Kind::For || std::ranges::none_of(loop.body, isLoop) ||
      !effectsOf(loop.body).left.empty() || hasLoad(tripBound(loop)) ||
      mentionsAny(tripBound(loop), effects.assigned))
    return std::nullopt;

  Stmt earlier = loop;
  earlier.target = variable("earlier", loop.target->type);
  earlier.limit = loop.target;
  earlier.body.clear();
  const Expr trips = convert(Type::I64, tripCount(loop));
  Body body{assume(binary(Op::LessEqual, trips, integer(Type::I64, MostTrips)), loop.where)};
  for (const Stmt &stmt : loop.body)
    if (advancesCoordinate(stmt, loop) && part.initial.contains(stmt.target)) {
      body.push_back(assign(stmt.target, part.initial.at(stmt.target), stmt.where));
      earlier.body.push_back(stmt);
    }
  if (earlier.body.empty())
    return std::nullopt;
  body.push_back(std::move(earlier));
  append(body, loop.body);
  Part replayed = part;
  replayed.body.front().body = std::move(body);
  return replayed;
}

} // namespace looplift::plan
