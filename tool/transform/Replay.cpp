// Frees an outer loop from a coordinate that it advances by adding.
//   for (j...) { for (i...) u[j][i] = f(y); y += dy; }
// `y0 + j * dy` would round differently, so each iteration repeats the additions before it. That
// work grows with the square of the iterations, so a launch needs them to be few.
#include "transform/Pass.h"
#include "transform/Rewriting.h"

#include <algorithm>

namespace looplift::transform {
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

/// Nothing, unless the nest is one loop round others that has such a coordinate.
std::optional<Nest> withReplay(const Nest &nest) {
  if (nest.body.size() != 1)
    return std::nullopt;
  const Stmt &loop = nest.body.front();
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
  Body body{require(binary(Op::LessEqual, trips, integer(Type::I64, MostTrips)), loop.where)};
  for (const Stmt &stmt : loop.body)
    if (advancesCoordinate(stmt, loop) && nest.initial.contains(stmt.target)) {
      body.push_back(assign(stmt.target, nest.initial.at(stmt.target), stmt.where));
      earlier.body.push_back(stmt);
    }
  if (earlier.body.empty())
    return std::nullopt;
  body.push_back(std::move(earlier));
  append(body, loop.body);
  Nest replayed = nest;
  replayed.body.front().body = std::move(body);
  return replayed;
}

} // namespace

Outcome replayCoordinates(SiteIR site, Context &context) {
  return forEachNest(site, [&](const NestPtr &nest) {
    std::optional<Nest> changed = withReplay(*nest);
    if (!changed)
      return unchanged(nest);
    const NestPtr replayed = share(std::move(*changed));
    const auto *mapping = std::get_if<analysis::Mapping>(&context.analyses.mapping(replayed, site));
    const bool freed = mapping && !mapping->solved && mapping->loops[0] == replayed->body.data();
    return unchanged(freed ? replayed : nest);
  });
}

} // namespace looplift::transform
