#include "frontend/lower/values/Pointers.h"

#include "frontend/lower/values/Snapshots.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace looplift::frontend::lower {

using ir::Expr;
using ir::Op;
using ir::Type;
using Kind = Place::Kind;

Place Pointers::load(const Object &object, Slot &slot) {
  slot.lastUse = code.tick();
  if (slot.targets.empty())
    slot.targets.push_back(memoryAt(storageOf(code, object, slot)));
  Place result = slot.targets.front();
  for (std::size_t which = 1; which < slot.targets.size(); ++which) {
    const Expr held = ir::integer(Type::I32, static_cast<std::int64_t>(which));
    result = choice(ir::binary(Op::Equal, slot.tag, held), slot.targets[which], result);
  }
  return result;
}

void Pointers::store(const Object &object, Slot &slot, const Place &target) {
  if (code.isStraightSince(object.born)) {
    slot.targets.clear();
    slot.tag = {};
  }
  addTargets(object, slot, target);
  assignTarget(object, slot, target);
  slot.lastUse = code.tick();
}

void Pointers::addTargets(const Object &object, Slot &slot, const Place &target) {
  for (const Place &each : target.choices)
    addTargets(object, slot, each);
  if (target.object != nullptr && code.loopsBackTo(target.object->born, object.born))
    code.refuse(ir::Reason::UnsupportedConstruct,
                fmt::format("{} keeps memory from one iteration to the next", describe(object)));
  const auto isLike = [&](const Place &held) { return haveSameShape(held, target); };
  if (target.kind == Kind::Choice || llvm::any_of(slot.targets, isLike))
    return;
  if (code.loopsBackTo(slot.lastUse, object.born))
    code.refuse(ir::Reason::UnsupportedConstruct,
                fmt::format("{} moves from one object to another in a loop", describe(object)));
  Place &added = slot.targets.emplace_back(target);
  if (added.kind == Kind::Memory)
    added.expr = storageOf(code, object, slot);
  for (Step &step : added.steps) {
    step.index = ir::variable(object.name, Type::I64);
    code.declare(step.index, object.born);
  }
  if (slot.targets.size() == 2) {
    slot.tag = ir::variable("", Type::I32);
    code.declare(slot.tag, object.born, ir::zero(Type::I32));
  }
}

void Pointers::assignTarget(const Object &object, const Slot &slot, const Place &target) {
  if (target.kind == Kind::Choice && !isAll(target, Kind::Memory)) {
    ir::Body then = code.part([&] { assignTarget(object, slot, target.choices[0]); });
    code.branch(target.expr, std::move(then),
                code.part([&] { assignTarget(object, slot, target.choices[1]); }));
    return;
  }
  Place from = target.kind == Kind::Choice ? memoryAt(address(target)) : target;
  if (from.steps.size() > 1)
    from = snapshot(code, from).place;
  const auto held =
      llvm::find_if(slot.targets, [&](const Place &each) { return haveSameShape(each, from); });
  if (from.kind == Kind::Memory)
    code.assign(held->expr, from.expr, object.born);
  for (const auto [to, step] : llvm::zip(held->steps, from.steps))
    code.assign(to.index, step.index, object.born);
  if (slot.tag)
    code.assign(slot.tag, ir::integer(Type::I32, held - slot.targets.begin()), object.born);
}

Expr Pointers::address(const Place &place) {
  if (place.bits)
    code.refuse(ir::Reason::UnsupportedConstruct, "a condition chooses among bit-fields");
  switch (place.kind) {
  case Kind::Memory:
    return place.expr;
  case Kind::Function:
    return addressOfFunction(place.function);
  case Kind::Choice: {
    const Expr then = address(place.choices[0]);
    return ir::select(place.expr, then, address(place.choices[1]));
  }
  case Kind::Local:
    code.refuse(
        ir::Reason::UnsupportedConstruct,
        fmt::format("the address of {} is kept or used as a number", describe(*place.object)));
  default:
    code.refuse(ir::Reason::UnsupportedConstruct, "a pointer is missing");
  }
}

Expr Pointers::compare(Op op, const Place &left, const Place &right) {
  if (left.kind == Kind::Choice) {
    const Expr then = compare(op, left.choices[0], right);
    return ir::select(left.expr, then, compare(op, left.choices[1], right));
  }
  if (right.kind == Kind::Choice)
    return compare(ir::mirrored(op), right, left);
  if (left.kind == Kind::Local && left.object == right.object)
    return haveSameShape(left, right) && left.steps.size() == 1
               ? ir::binary(op, left.steps[0].index, right.steps[0].index)
               : ir::binary(op, byteOffset(left), byteOffset(right));
  // No other pointer reaches an object of the region's own, and only a null pointer is null.
  const auto isApart = [](const Place &a, const Place &b) {
    return a.kind != Kind::Memory &&
           (b.expr == ir::zero(Type::Pointer) || b.kind == Kind::Local ||
            (a.object != nullptr && a.object->kind == Object::Kind::Local));
  };
  if ((op == Op::Equal || op == Op::NotEqual) && (isApart(left, right) || isApart(right, left)))
    return ir::boolean(op == Op::NotEqual);
  const Expr first = address(left);
  return ir::binary(op, first, address(right));
}

Expr Pointers::distance(const Place &to, const Place &from, Expr elementBytes) {
  const bool isLocal = to.kind == Kind::Local && to.object == from.object;
  if (isLocal && haveSameShape(to, from) && to.steps.size() == 1 &&
      count(to.steps[0].bytes) == elementBytes)
    return ir::binary(Op::Subtract, to.steps[0].index, from.steps[0].index);
  const auto position = [&](const Place &place) {
    return isLocal ? byteOffset(place) : ir::convert(Type::I64, address(place));
  };
  const Expr end = position(to);
  return ir::binary(Op::Divide, ir::binary(Op::Subtract, end, position(from)), elementBytes);
}

} // namespace looplift::frontend::lower
