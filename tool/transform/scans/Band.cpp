#include "transform/scans/Band.h"

#include <utility>

namespace looplift::transform::scans {

using namespace ir;

Band::Band(Loops loops, Expr guard) : loops(std::move(loops)), count(constant(1)) {
  for (const Stmt *loop : this->loops) {
    rank = (rank * polynomialOf(tripBound(*loop))) + polynomialOf(iterationOf(*loop));
    count = binary(Op::Multiply, count, tripCount(*loop));
  }
  count = select(guard, count, constant(0));
}

const Body &Band::iterationIn(const Body &nest) const {
  const Body *list = &nest;
  for (std::size_t depth = 0; depth < loops.size(); ++depth)
    list = &list->front().body;
  return *list;
}

Body &Band::iterationIn(Body &nest) const {
  return const_cast<Body &>(iterationIn(std::as_const(nest)));
}

Expr Band::newCell(std::string name, Type type) const {
  const Array array{variable(std::move(name), Type::Pointer), {}, Space::Scratch};
  return load(type, cell({array, 0, {sizeOf(type), 1}}, {rank, 0}));
}

Expr cellAt(Expr other, const Polynomial &rank) {
  return load(other->type, cell(bufferOf(other), {rank, 0}));
}

} // namespace looplift::transform::scans
