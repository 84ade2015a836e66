#include "plan/Tiles.h"

namespace looplift::plan {

using namespace ir;

Expr tileTrips(const analysis::Accesses &accesses, const Stmt &loop) {
  if (const Expr trips = tripBound(loop); !accesses.varies(trips))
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
      if (const Expr trips = tileTrips(accesses, wider))
        return trips;
    }
  }
  return {};
}

} // namespace looplift::plan
