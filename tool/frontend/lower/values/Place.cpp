#include "frontend/lower/values/Place.h"

#include <llvm/ADT/STLExtras.h>

namespace looplift::frontend::lower {

using ir::Expr;
using ir::Op;
using Kind = Place::Kind;

namespace {

/// Applies `change` to each place that is not a Choice.
Place mapChoices(Place place, llvm::function_ref<void(Place &)> change) {
  if (place.kind != Kind::Choice)
    change(place);
  for (Place &each : place.choices)
    each = mapChoices(std::move(each), change);
  return place;
}

} // namespace

Place memoryAt(Expr address) { return {.kind = Kind::Memory, .expr = address}; }
Place nullPlace() { return memoryAt(ir::zero(ir::Type::Pointer)); }
Place startOf(Object &object) { return {.kind = Kind::Local, .object = &object}; }

Place functionPlace(const clang::FunctionDecl *function) {
  return {.kind = Kind::Function, .function = function};
}

Place choice(Expr condition, Place then, Place otherwise) {
  if (const auto known = ir::asInteger(condition))
    return *known != 0 ? then : otherwise;
  return {
      .kind = Kind::Choice, .expr = condition, .choices = {std::move(then), std::move(otherwise)}};
}

Place member(const Place &place, std::int64_t offset, const std::string &name) {
  if (offset == 0 && name.empty())
    return place;
  return mapChoices(place, [&](Place &each) {
    if (each.kind == Kind::Memory)
      each.expr = ir::field(each.expr, offset, name);
    else
      each.offset += offset;
  });
}

Place narrowedTo(const Place &place, BitField bits) {
  return mapChoices(place, [&](Place &each) { each.bits = bits; });
}

Place firstElement(const Place &place, Expr elementBytes) {
  return mapChoices(place, [&](Place &each) {
    if (each.kind == Kind::Local && elementBytes->op == Op::Constant)
      each.steps.push_back({ir::zero(ir::Type::I64), elementBytes->integer, true});
  });
}

Place advance(const Place &place, Expr index, Expr elementBytes) {
  return mapChoices(place, [&](Place &each) {
    if (each.kind == Kind::Memory) {
      each.expr = ir::index(each.expr, index, elementBytes);
      return;
    }
    const auto known = ir::asInteger(elementBytes);
    const std::int64_t bytes = known.value_or(1);
    Expr moved = ir::convert(ir::Type::I64, index);
    if (!known)
      moved = ir::binary(Op::Multiply, moved, ir::convert(ir::Type::I64, elementBytes));
    if (!each.steps.empty() && each.steps.back().bytes == bytes)
      each.steps.back().index = ir::binary(Op::Add, each.steps.back().index, moved);
    else
      each.steps.push_back({moved, bytes, false});
  });
}

Place elementOf(const Place &array, Expr index, Expr elementBytes) {
  return advance(firstElement(array, elementBytes), index, elementBytes);
}

Place partOfComplex(const Place &place, ir::Type part, bool isReal) {
  return member(place, isReal ? 0 : ir::sizeOf(part), isReal ? "re" : "im");
}

Expr byteOffset(const Place &place) {
  Expr sum = ir::integer(ir::Type::I64, place.offset);
  for (const Step &step : place.steps)
    sum = ir::binary(Op::Add, sum,
                     ir::binary(Op::Multiply, step.index, ir::integer(ir::Type::I64, step.bytes)));
  return sum;
}

bool isAll(const Place &place, Kind kind) {
  if (place.kind != Kind::Choice)
    return place.kind == kind;
  return isAll(place.choices[0], kind) && isAll(place.choices[1], kind);
}

bool haveSameShape(const Place &a, const Place &b) {
  return a.kind == b.kind && a.object == b.object && a.offset == b.offset &&
         a.function == b.function && a.bits == b.bits &&
         std::ranges::equal(a.steps, b.steps, [](const Step &x, const Step &y) {
           return x.bytes == y.bytes && x.isSubscript == y.isSubscript;
         });
}

Value choice(Expr condition, const Value &then, const Value &otherwise) {
  if (then.place && otherwise.place)
    return choice(condition, then.place, otherwise.place);
  const auto pick = [&](Expr a, Expr b) {
    return a && b && a->type == b->type ? ir::select(condition, a, b) : Expr();
  };
  return {pick(then.number, otherwise.number), pick(then.imaginary, otherwise.imaginary)};
}

void forEachExpr(Place &place, llvm::function_ref<void(Expr &)> visit) {
  if (place.expr)
    visit(place.expr);
  for (Step &step : place.steps)
    visit(step.index);
  for (Place &each : place.choices)
    forEachExpr(each, visit);
}

void forEachExpr(Value &value, llvm::function_ref<void(Expr &)> visit) {
  if (value.number)
    visit(value.number);
  if (value.imaginary)
    visit(value.imaginary);
  forEachExpr(value.place, visit);
}

} // namespace looplift::frontend::lower
