#include "frontend/lower/values/Snapshots.h"

namespace looplift::frontend::lower {

using ir::Expr;
using ir::Op;
using ir::Type;
using Kind = Place::Kind;

namespace {

/// Evaluates nothing that might fault unless the condition holds.
Expr snapshotUnder(Code &code, Expr condition, Expr value) {
  // Pointers in memory never change in a region, so their loads can wait until they are needed.
  if (ir::anyOf(value, [](Expr part) {
        return part->op == Op::Element || (part->op == Op::Load && part->type != Type::Pointer);
      }))
    return code.snapshot(ir::select(condition, value, ir::zero(value->type)));
  return ir::rewrite(
      value, [&](Expr part) { return part->op == Op::Variable ? code.snapshot(part) : Expr(); });
}

Place snapshotUnder(Code &code, Expr condition, Place place) {
  if (place.kind != Kind::Choice) {
    forEachExpr(place, [&](Expr &part) { part = snapshotUnder(code, condition, part); });
    return place;
  }
  const Expr first = code.snapshot(ir::binary(Op::And, condition, place.expr));
  const Expr second = ir::binary(Op::And, condition, ir::unary(Op::Not, first));
  Place then = snapshotUnder(code, first, place.choices[0]);
  return choice(first, std::move(then), snapshotUnder(code, second, place.choices[1]));
}

} // namespace

Value snapshot(Code &code, Value value, const std::string &name) {
  if (value.place.kind == Kind::Choice)
    return snapshotUnder(code, ir::boolean(true), value.place);
  forEachExpr(value, [&](Expr &part) { part = code.snapshot(part, name); });
  return value;
}

} // namespace looplift::frontend::lower
