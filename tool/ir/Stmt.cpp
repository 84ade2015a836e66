#include "ir/Stmt.h"

#include "ir/Arena.h"

#include <cassert>

namespace looplift::ir {

Stmt declare(Expr target, Location where) {
  return {.kind = Stmt::Kind::Declare, .target = target, .where = std::move(where)};
}

Stmt assign(Expr target, Expr value, Location where) {
  assert(target->type == value->type);
  return {.kind = Stmt::Kind::Assign, .target = target, .value = value, .where = std::move(where)};
}

Stmt branch(Expr condition, Body then, Body otherwise, Location where) {
  assert(condition->type == Type::Bool);
  return {.kind = Stmt::Kind::If,
          .value = condition,
          .body = std::move(then),
          .otherwise = std::move(otherwise),
          .where = std::move(where)};
}

Stmt loop(unsigned label, Body body, Location where, unsigned endLine) {
  return {.kind = Stmt::Kind::Loop,
          .body = std::move(body),
          .label = label,
          .where = std::move(where),
          .endLine = endLine};
}

Stmt block(unsigned label, Body body) {
  return {.kind = Stmt::Kind::Block, .body = std::move(body), .label = label};
}

Stmt leave(unsigned label, Location where) {
  return {.kind = Stmt::Kind::Leave, .label = label, .where = std::move(where)};
}

Stmt require(Expr condition, Location where) {
  return {.kind = Stmt::Kind::Require, .value = condition, .where = std::move(where)};
}

Stmt counted(Expr counter, Expr first, Expr limit, Body body, Location where) {
  return {.kind = Stmt::Kind::For,
          .target = counter,
          .value = first,
          .limit = limit,
          .body = std::move(body),
          .where = std::move(where)};
}

Stmt reduce(Expr target, Reduction reduction, Expr value, Location where) {
  return {.kind = Stmt::Kind::Reduce,
          .target = target,
          .value = value,
          .where = std::move(where),
          .reduction = reduction};
}

Expr tripBound(const Stmt &loop) {
  const Polynomial distance = polynomialOf(loop.limit) - polynomialOf(loop.value);
  const std::int64_t stride = std::abs(loop.step);
  return binary(Op::Divide, (distance * (loop.step / stride) + (stride - 1)).toExpr(),
                integer(Type::I64, stride));
}

Expr tripCount(const Stmt &loop) { return binary(Op::Max, tripBound(loop), zero(Type::I64)); }

Expr lastCounter(const Stmt &loop) {
  const Polynomial last =
      polynomialOf(loop.value) + (polynomialOf(tripBound(loop)) - 1) * loop.step;
  return convert(loop.target->type, last.toExpr());
}

Expr iterationOf(const Stmt &loop) {
  const Polynomial distance = polynomialOf(loop.target) - polynomialOf(loop.value);
  return binary(Op::Divide, (distance * (loop.step > 0 ? 1 : -1)).toExpr(),
                constant(std::abs(loop.step)));
}

Stmt oneIteration(const Stmt &loop, Expr iteration) {
  const Polynomial counter = polynomialOf(loop.value) + (polynomialOf(iteration) * loop.step);
  Body body = loop.body;
  body.insert(body.begin(),
              assign(loop.target, convert(loop.target->type, counter.toExpr()), loop.where));
  return branch(binary(Op::Less, iteration, tripBound(loop)), std::move(body), {}, loop.where);
}

Expr withinLimit(const Stmt &loop, Expr counter) {
  return binary(loop.step > 0 ? Op::Less : Op::Greater, counter, loop.limit);
}

unsigned newLabel() { return Arena::current().newLabel(); }

} // namespace looplift::ir
