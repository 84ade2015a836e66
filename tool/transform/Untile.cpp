// Undoes blocking for the cache, which only hinders a device.
//   for (jj...) for (ii...) for (j = jj; j < min(jj + b, n); j++) for (i = ii; ...)
//   for (j = 0; j < n; j++) for (i = 0; i < n; i++)
// The iterations are the same, in another order, so the loops that move must prove independent.
#include "transform/Pass.h"
#include "transform/Rewriting.h"

#include <algorithm>

namespace looplift::transform {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

/// The loop that is all of the body, but for assumptions before it.
Stmt *soleLoop(Body &body) {
  const auto first =
      std::ranges::find_if(body, [](const Stmt &stmt) { return stmt.kind != Kind::Require; });
  return body.end() - first == 1 && first->kind == Kind::For ? &*first : nullptr;
}

bool uses(const Body &body, Expr counter) { return effectsOf(body).read.contains(counter); }

/// Stretches `inner` over all of the tiles, if each ends where the next begins or at a fixed edge.
/// Gives the width of a tile, or null.
Expr stretch(Stmt &inner, const Stmt &outer, const ExprSet &changing) {
  const Expr counter = outer.target;
  const auto isFixed = [&](Expr expr) { return !hasLoad(expr) && !mentionsAny(expr, changing); };
  const auto valueOf = [&](Expr expr) {
    // A count of tiles fits in the type of their bounds.
    return polynomialOf(expr, [&](Expr part, const Polynomial &) {
      return part->op == Op::Convert && part[0] == counter;
    });
  };
  const auto atTile = [&](Expr expr, Expr place) { return substitute(expr, {{counter, place}}); };

  Expr end = inner.limit;
  Expr edge;
  if (end->op == Op::Min) {
    const bool edgeFirst = isFixed(end[0]);
    edge = end[edgeFirst ? 0 : 1];
    end = end[edgeFirst ? 1 : 0];
  }
  const Polynomial start = valueOf(inner.value);
  const Polynomial width = valueOf(end) - start;
  const Polynomial origin = start * outer.step - width * Polynomial::atom(counter);
  if (inner.step != 1 || outer.step < 0 || (edge && !isFixed(edge)) || !isFixed(tripBound(outer)) ||
      !isFixed(outer.value) || !isFixed(width.toExpr()) || !isFixed(origin.toExpr()))
    return {};
  inner.value = atTile(inner.value, outer.value);
  end = atTile(end, lastCounter(outer));
  inner.limit = edge ? binary(Op::Min, end, edge) : end;
  return width.toExpr();
}

/// Removes the outermost loop. Leaves the nest as it was if that loop does more than place tiles.
bool removeTileLoop(Body &nest, ExprSet &reordered) {
  Stmt outer = nest.front();
  const ExprSet changing = effectsOf(outer).assigned;
  ExprSet passed;
  Stmt *inner = soleLoop(outer.body);
  for (; inner && !mentions(inner->value, outer.target); inner = soleLoop(inner->body))
    passed.insert(inner->target);
  const Expr width = inner ? stretch(*inner, outer, changing) : Expr();
  if (!width || uses(outer.body, outer.target) || !effectsOf(outer.body).left.empty())
    return false;
  passed.insert(inner->target);
  reordered.erase(outer.target);
  reordered.merge(passed);

  Stmt first = std::move(outer.body.back());
  outer.body.back() = require(binary(Op::Greater, width, zero(Type::I64)), outer.where);
  append(outer.body, std::move(first.body));
  first.body = std::move(outer.body);
  first.where = outer.where;
  first.endLine = outer.endLine;
  nest = {std::move(first)};
  return true;
}

NestOutcome untileNest(const NestPtr &nest, const SiteIR &site, Context &context) {
  if (nest->body.size() != 1 || nest->body.front().kind != Kind::For || reducesInOrder(nest->body))
    return unchanged(nest);
  Nest changed = *nest;
  ExprSet reordered;
  while (removeTileLoop(changed.body, reordered))
    continue;
  if (reordered.empty())
    return unchanged(nest);

  const NestPtr untiled = share(std::move(changed));
  const auto *mapping = std::get_if<analysis::Mapping>(&context.analyses.mapping(untiled, site));
  if (!mapping || mapping->solved || mapping->sorts || !mapping->privatised.empty())
    return unchanged(nest);
  for (const Stmt *loop : mapping->loops)
    reordered.erase(loop->target);
  OrRefusal<Premises> premises =
      premisesOfReordering(untiled, mapping->loops, mapping->condition, site, context);
  if (!reordered.empty() || !std::holds_alternative<Premises>(premises))
    return unchanged(nest);
  return Proved(Nests{untiled}, std::get<Premises>(std::move(premises)));
}

} // namespace

Outcome untile(SiteIR site, Context &context) {
  return forEachNest(site, [&](const NestPtr &nest) { return untileNest(nest, site, context); });
}

} // namespace looplift::transform
