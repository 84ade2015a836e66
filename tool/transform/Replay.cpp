// Frees outer loops from the scalars that they advance without data: a coordinate, or a seed.
//   for (j...) { for (i...) u[j][i] = f(y); y += dy; }
// `y0 + j * dy` would round differently, so each iteration repeats the additions before it. That
// work grows with the square of the iterations, so a launch needs them to be few.
#include "ir/Liveness.h"
#include "normalize/Normalize.h"
#include "transform/HeldBack.h"
#include "transform/Pass.h"
#include "transform/Rewriting.h"

#include <algorithm>

namespace looplift::transform {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

constexpr std::int64_t MostTrips = 32768;

/// What an iteration does to the scalars that it hands on, with temporaries of its own. Empty if
/// that takes data or a loop.
Body stepOf(const Stmt &loop, const ExprSet &carried) {
  Body step = withoutEffects(loop.body);
  normalize::removeDeadCode(step, carried);
  bool isPlain = true;
  forEachStmt(step, [&](const Stmt &stmt) {
    isPlain = isPlain && !isLoop(stmt) && std::ranges::none_of(operandsOf(stmt), hasLoad);
  });
  ExprMap temporaries;
  for (const Expr storage : effectsOf(step).assigned) {
    isPlain = isPlain && storage->op == Op::Variable;
    if (!carried.contains(storage))
      temporaries[storage] = variable(storage->name, storage->type);
  }
  if (!isPlain)
    return {};
  substitute(step, temporaries);
  renewLabels(step);
  return step;
}

/// What takes the place of a loop round others, if it has such scalars. `initial` has their values
/// on entry, or is null if they have to be kept.
std::optional<Body> withReplay(const Stmt &loop, const Liveness &liveness, const ExprMap *initial) {
  const Effects effects = effectsOf(loop.body);
  if (loop.kind != Kind::For || std::ranges::none_of(loop.body, isLoop) || !effects.left.empty() ||
      hasLoad(tripBound(loop)) || mentionsAny(tripBound(loop), effects.assigned))
    return std::nullopt;
  ExprSet carried;
  std::ranges::set_intersection(effects.assigned, liveness.atHead(loop),
                                std::inserter(carried, carried.end()));
  Stmt earlier = loop;
  earlier.target = variable("earlier", loop.target->type);
  earlier.limit = loop.target;
  earlier.body = stepOf(loop, carried);
  if (earlier.body.empty())
    return std::nullopt;
  substitute(earlier.body, {{loop.target, earlier.target}});

  Body result;
  Body body{require(binary(Op::LessEqual, tripCount(loop), constant(MostTrips)), loop.where)};
  for (const Expr scalar : carried) {
    if (scalar->op != Op::Variable || (initial && !initial->contains(scalar)))
      return std::nullopt;
    const Expr first =
        initial ? initial->at(scalar) : variable(scalar->name + "_first", scalar->type);
    if (!initial)
      result.push_back(assign(first, scalar, loop.where));
    body.push_back(assign(scalar, first, loop.where));
  }
  body.push_back(std::move(earlier));
  append(body, loop.body);
  result.push_back(loop);
  result.back().body = std::move(body);
  return result;
}

/// With a replay in the outermost loop, or else in the loops right within it. Null if there is
/// none.
NestPtr withReplay(const Nest &nest, bool ofOutermost) {
  const Liveness liveness(nest.body, {});
  const Body &list = ofOutermost ? nest.body : nest.body[0].body;
  Body replayed;
  for (const Stmt &stmt : list)
    append(replayed,
           withReplay(stmt, liveness, ofOutermost ? &nest.initial : nullptr).value_or(Body{stmt}));
  if (replayed == list)
    return nullptr;
  Nest result = nest;
  (ofOutermost ? result.body : result.body[0].body) = std::move(replayed);
  return share(std::move(result));
}

} // namespace

Outcome replayCoordinates(SiteIR site, Context &context) {
  return forEachNest(site, [&](const NestPtr &nest) {
    // The loops with threads, if the outermost is one of them.
    const auto freedIn = [&](const NestPtr &changed) -> std::size_t {
      const auto *mapping =
          changed ? std::get_if<analysis::Mapping>(&context.analyses.mapping(changed, site))
                  : nullptr;
      return mapping && !mapping->solved && mapping->loops[0] == changed->body.data()
                 ? mapping->loops.size()
                 : 0;
    };
    const NestPtr outer = nest->body.size() == 1 ? withReplay(*nest, true) : nullptr;
    if (freedIn(outer) == 0)
      return unchanged(nest);
    const NestPtr both = withReplay(*outer, false);
    return unchanged(freedIn(both) > freedIn(outer) ? both : outer);
  });
}

} // namespace looplift::transform
