// Joins the outermost parallel loops of a nest that has more of them than there are axes.
//   parallel x { parallel y { parallel z { parallel p ... } } }
//   parallel x_y { x = x_y / ny; y = x_y % ny; parallel z { parallel p ... } }
#include "transform/Pass.h"
#include "transform/Rewriting.h"

namespace looplift::transform {
namespace {

using namespace ir;

/// Has the body start with the counter's value in that iteration.
void enter(Stmt &loop, Expr iteration) {
  const Expr value = variable(loop.target->name, loop.target->type);
  const Polynomial reached = polynomialOf(loop.value) + (polynomialOf(iteration) * loop.step);
  substitute(loop.body, {{loop.target, value}});
  loop.body.insert(loop.body.begin(),
                   assign(value, convert(value->type, reached.toExpr()), loop.where));
}

/// Both are rectangular, and no loop lies between them.
NestPtr joined(const Nest &nest, const Stmt &outer, const Stmt &inner) {
  const Expr both = variable(outer.target->name + "_" + inner.target->name, Type::I64);
  Nest result = nest;
  result.body = expanded(nest.body, [&](const Stmt &original, Stmt stmt) {
    if (&original == &inner) {
      enter(stmt, binary(Op::Remainder, both, tripCount(inner)));
      return std::move(stmt.body);
    }
    if (&original == &outer) {
      enter(stmt, binary(Op::Divide, both, tripCount(inner)));
      stmt.limit = binary(Op::Multiply, tripCount(outer), tripCount(inner));
      std::tie(stmt.target, stmt.value, stmt.step) = std::tuple(both, constant(0), 1);
      stmt.schedule = inner.schedule;
    }
    return Body{std::move(stmt)};
  });
  return share(std::move(result));
}

} // namespace

Outcome collapseLoops(SiteIR site, Context &context) {
  return forEachNest(site, [&](NestPtr nest) {
    for (Loops loops; (loops = parallelLoopsOf(*nest)).size() > context.target.axes;)
      nest = joined(*nest, *loops[0], *loops[1]);
    return unchanged(nest);
  });
}

} // namespace looplift::transform
