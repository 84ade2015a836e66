#include "transform/Distribute.h"

#include "analysis/Footprints.h"
#include "analysis/Work.h"
#include "ir/Address.h"
#include "ir/Liveness.h"
#include "normalize/Normalize.h"
#include "transform/Copies.h"
#include "transform/Pass.h"
#include "transform/Rewriting.h"

#include <algorithm>

namespace looplift::transform {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

/// Loops shorter than this are not worth a nest of their own.
constexpr double ShortLoop = 8;
/// A body with no inner loop is cut only if it is this short, and is serial otherwise.
constexpr std::size_t FewStatements = 4;

/// Those of the variables whose values, as `writer` may leave them, `reader` uses.
/// `carried` are those that a later iteration uses.
ExprSet flowing(const Body &writer, Body reader, const ExprSet &variables, const ExprSet &carried) {
  const ExprSet written = effectsOf(writer).assigned;
  for (const Expr storage : written)
    reader.push_back(declare(storage));
  const Liveness liveness(reader, carried);
  ExprSet found;
  for (const Expr storage : written)
    if (variables.contains(storage) && liveness.atStart().contains(storage))
      found.insert(storage);
  return found;
}

bool bothAssign(const Body &a, const Body &b, const ExprSet &variables) {
  const ExprSet first = effectsOf(a).assigned;
  return std::ranges::any_of(effectsOf(b).assigned, [&](Expr storage) {
    return first.contains(storage) && variables.contains(storage);
  });
}

bool reduceIntoOne(const Body &a, const Body &b) {
  const ExprSet first = effectsOf(a).reduced;
  return std::ranges::any_of(effectsOf(b).reduced,
                             [&](Expr target) { return first.contains(target); });
}

/// Halves get no smaller by a cut that only passes values from one scratch array to the next.
bool gainsByExpansion(const Body &early, const Body &late) {
  const auto onlyFetches = [](const Stmt &stmt) {
    return stmt.kind == Kind::Assign && !isStore(stmt) && stmt.value->op == Op::Load &&
           arrayOf(stmt.value).space == Space::Scratch;
  };
  return std::ranges::any_of(late, isLoop) && !onlyFetches(early.back());
}

/// The statements in the body of a nest's band, and where they can be cut.
class Cutter {
public:
  Cutter(const NestPtr &whole, Crossing crossing, Context &context)
      : whole(whole), crossing(crossing), context(context), band(bandOf(whole->body)),
        list(band.back()->body), effects(effectsOf(whole->body)),
        stores(whole->body, effects.assigned),
        carried(Liveness(whole->body, {}).atHead(*band.back())) {
    for (const Stmt *loop : band)
      carried.erase(loop->target);
  }

  /// Next to a long inner loop, or `anywhere`.
  std::optional<std::pair<Nest, Nest>> firstCut(bool anywhere) {
    const auto isLong = [](const Stmt &stmt) {
      return stmt.kind == Kind::For && analysis::guessTrips(stmt) >= ShortLoop;
    };
    if (!effectsOf(list).left.empty() || !boundsAreSteady())
      return std::nullopt;
    for (std::size_t at = 1; at < list.size(); ++at)
      if (anywhere || isLong(list[at - 1]) || isLong(list[at]))
        if (std::optional<std::pair<Nest, Nest>> halves = cutAt(at))
          return halves;
    return std::nullopt;
  }

private:
  [[nodiscard]] bool boundsAreSteady() const {
    const ExprSet assigned = effectsOf(list).assigned;
    for (const Stmt *loop : band)
      for (const Expr bound : operandsOf(*loop))
        if (stores.disturb(bound) || mentionsAny(bound, assigned))
          return false;
    return true;
  }

  /// The early assignments that the second half can repeat, and what else is assigned early.
  [[nodiscard]] std::pair<Body, ExprSet> repeatable(const Body &early) const {
    ExprSet unknown = effectsOf(list).assigned;
    Body repeated;
    for (const Stmt &stmt : early) {
      if (stmt.kind == Kind::Declare)
        repeated.push_back(stmt);
      if (stmt.kind == Kind::Assign && stmt.target->op == Op::Variable &&
          !mentionsAny(stmt.value, unknown) && !stores.disturb(stmt.value)) {
        repeated.push_back(stmt);
        unknown.erase(stmt.target);
      } else {
        unknown.merge(effectsOf(stmt).assigned);
      }
    }
    return {repeated, unknown};
  }

  /// Stores the scalars at the end of one half, and loads them at the start of the other.
  bool expandScalars(const ExprSet &scalars, Body &early, Body &start) const {
    const analysis::Accesses &accesses = context.analyses.accesses(whole);
    if (crossing != Crossing::Expanded ||
        std::ranges::any_of(scalars, [](Expr storage) { return storage->op != Op::Variable; }) ||
        !std::ranges::all_of(band, [&](const Stmt *loop) { return accesses.isRectangular(*loop); }))
      return false;
    for (const Expr scalar : scalars) {
      const Expr cell = cellForScalar(scalar, band);
      early.push_back(assign(cell, scalar, early.back().where));
      start.push_back(assign(scalar, cell, early.back().where));
    }
    return true;
  }

  [[nodiscard]] Nest half(Body statements) const {
    Nest nest = *whole;
    Body *inner = &nest.body;
    for (std::size_t depth = 0; depth < band.size(); ++depth)
      inner = &inner->front().body;
    *inner = std::move(statements);
    normalize::removeDeadCode(nest.body, {});
    const ExprSet reduced = effectsOf(nest.body).reduced;
    std::erase_if(nest.finals, [&](const auto &final) { return !reduced.contains(final.first); });
    return nest;
  }

  std::optional<std::pair<Nest, Nest>> cutAt(std::size_t at) {
    const auto middle = list.begin() + static_cast<std::ptrdiff_t>(at);
    Body early(list.begin(), middle);
    Body late(middle, list.end());
    if (bothAssign(early, late, carried) || reduceIntoOne(early, late))
      return std::nullopt;
    auto [start, unknown] = repeatable(early);
    const ExprSet crossed = flowing(early, late, unknown, carried);
    if ((!crossed.empty() &&
         (!gainsByExpansion(early, late) || !expandScalars(crossed, early, start))) ||
        !flowing(late, early, effects.assigned, carried).empty())
      return std::nullopt;

    std::set<const Stmt *> first;
    for (auto stmt = list.begin(); stmt != middle; ++stmt)
      forEachStmt(*stmt, [&](const Stmt &inner) { first.insert(&inner); });
    for (const Stmt *loop : band)
      if (!context.analyses.dependences(whole).canSplit(*loop, first))
        return std::nullopt;

    append(start, std::move(late));
    std::pair halves(half(std::move(early)), half(std::move(start)));
    if (halves.first.body.empty() || halves.second.body.empty())
      return std::nullopt;
    renewCounters(halves.second.body);
    forEachCell(halves.second.body,
                [&](Expr cell) { halves.first.deadRoots.erase(arrayOf(cell).root); });
    return halves;
  }

  const NestPtr &whole;
  Crossing crossing;
  Context &context;
  Loops band;
  const Body &list;
  Effects effects;
  Stores stores;
  ExprSet carried;
};

} // namespace

Cuts cut(const NestPtr &nest, Crossing crossing, const SiteIR &site, Context &context) {
  Cuts one{Nests{nest}, context.analyses.time({nest}, site)};
  const Loops band = bandOf(nest->body);
  // A site has room for one search.
  if (band.empty() || band.back()->body.size() < 2 || nest->firstMatch)
    return one;
  const auto *mapping = std::get_if<analysis::Mapping>(&context.analyses.mapping(nest, site));
  const bool poor = !mapping || mapping->sorts;
  auto halves =
      Cutter(nest, crossing, context).firstCut(poor && band.back()->body.size() <= FewStatements);
  if (!halves)
    return one;

  Cuts first = cut(share(std::move(halves->first)), crossing, site, context);
  Cuts second = cut(share(std::move(halves->second)), crossing, site, context);
  if (first.time + second.time >= one.time)
    return one;
  OrRefusal<Premises> proved = premisesOfReordering(nest, band, boolean(true), site, context);
  auto *premises = std::get_if<Premises>(&proved);
  if (!premises)
    return one;
  Nests both = std::move(first.nests).apply(*premises);
  std::ranges::move(std::move(second.nests).apply(*premises), std::back_inserter(both));
  return {{std::move(both), std::move(*premises)}, first.time + second.time};
}

bool canBeBounded(const NestPtr &nest, const SiteIR &site, Context &context) {
  const analysis::Accesses &accesses = context.analyses.accesses(nest);
  const auto &mapping = std::get<analysis::Mapping>(context.analyses.mapping(nest, site));
  analysis::Footprints footprints(*nest, accesses, site);
  std::set<Array> mirrored;
  for (const analysis::Access &access : accesses.all)
    if (access.array().space == Space::Mirror && mirrored.insert(access.array()).second)
      footprints.touch(access.array(), false);
  footprints.checkObligations();
  footprints.checkDistinctCells(mapping.loops);
  for (const Stmt *loop : mapping.loops)
    footprints.valuesOf(polynomialOf(tripBound(*loop)), accesses.loops.at(loop), "");
  for (const analysis::Access &access : accesses.all)
    if (access.writes && access.array().space == Space::Scratch)
      for (const Polynomial &subscript : access.subscripts)
        footprints.valuesOf(subscript, access, "");
  return !mapping.solved && std::holds_alternative<Premises>(std::move(footprints).finish());
}

Outcome distribute(SiteIR site, Context &context) {
  return forEachNest(site, [&](const NestPtr &nest) -> NestOutcome {
    return cut(nest, Crossing::Recomputed, site, context).nests;
  });
}

} // namespace looplift::transform
