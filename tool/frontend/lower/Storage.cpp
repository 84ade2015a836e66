#include "frontend/lower/Storage.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include <numeric>

namespace looplift::frontend::lower {

using ir::Expr;
using ir::Op;
using ir::Type;
using Kind = Place::Kind;

namespace {

constexpr std::int64_t maxEnumerated = 64;

std::string describe(const Object &object) {
  return object.name.empty() ? "a temporary" : fmt::format("'{}'", object.name);
}

bool isInterchangeable(Type a, Type b) {
  return ir::sizeOf(a) == ir::sizeOf(b) && (a == Type::Pointer) == (b == Type::Pointer);
}

Type unsignedOfSize(Type type) {
  const int size = ir::sizeOf(type);
  if (size <= 2)
    return size == 1 ? Type::U8 : Type::U16;
  return size == 4 ? Type::U32 : Type::U64;
}

Expr bitsOf(Expr value) {
  return ir::convert(Type::U64, ir::bitCast(unsignedOfSize(value->type), value));
}

Expr fromBits(Type type, Expr bits) {
  return ir::bitCast(type, ir::convert(unsignedOfSize(type), bits));
}

/// Moves towards the higher addresses, or for a negative count the lower.
Expr shiftedByBytes(Expr bits, std::int64_t bytes) {
  return ir::binary(bytes < 0 ? Op::ShiftRight : Op::ShiftLeft, bits,
                    ir::integer(Type::I32, 8 * std::abs(bytes)));
}

/// A scalar of an object that overlaps an access, and where it starts relative to that.
struct Overlap {
  Slot *slot;
  std::int64_t index;
  std::int64_t start;
};

/// Empty if the bytes take in padding or part of a pointer.
std::vector<Overlap> overlapsOf(Object &object, std::int64_t offset, Type type) {
  std::vector<Overlap> overlaps;
  for (std::int64_t byte = 0; byte < ir::sizeOf(type);) {
    const auto slot =
        llvm::find_if(object.slots, [&](const Slot &s) { return s.find(offset + byte); });
    if (slot == object.slots.end() || slot->type == Type::Pointer || type == Type::Pointer)
      return {};
    const auto [index, within] = slot->find(offset + byte).value_or(std::pair(0L, 0L));
    overlaps.push_back({&*slot, index, byte - within});
    byte += ir::sizeOf(slot->type) - within;
  }
  return overlaps;
}

/// How many of the slot's scalars one step passes, or nothing if it leaves the slot.
std::optional<std::int64_t> scalarsPerStep(const Object &object, const Slot &slot, Step step) {
  const int size = ir::sizeOf(slot.type);
  if (slot.length() * size == object.bytes && !slot.dimensions.empty() && step.bytes % size == 0)
    return step.bytes / size;
  std::int64_t below = slot.length();
  for (const Dimension dimension : slot.dimensions) {
    below /= dimension.count;
    if (step.isSubscript && dimension.bytes == step.bytes)
      return below;
  }
  return std::nullopt;
}

} // namespace

std::int64_t Slot::length() const {
  std::int64_t product = 1;
  for (const Dimension dimension : dimensions)
    product *= dimension.count;
  return product;
}

std::optional<std::pair<std::int64_t, std::int64_t>> Slot::find(std::int64_t byte) const {
  std::int64_t rest = byte - offset;
  std::int64_t index = 0;
  for (const Dimension dimension : dimensions) {
    if (rest < 0 || rest / dimension.bytes >= dimension.count)
      return std::nullopt;
    index = index * dimension.count + rest / dimension.bytes;
    rest %= dimension.bytes;
  }
  if (rest < 0 || rest >= ir::sizeOf(type))
    return std::nullopt;
  return std::pair(index, rest);
}

Place Storage::create(Object object, Code::Time born) {
  object.born = born;
  return startOf(objects.emplace_back(std::move(object)));
}

Place Storage::createScalar(Object::Kind kind, std::string name, Type type, Expr storage) {
  return create({.kind = kind,
                 .name = std::move(name),
                 .bytes = ir::sizeOf(type),
                 .slots = {{.type = type, .storage = storage}}},
                kind == Object::Kind::Local ? code.tick() : Code::beforeRegion);
}

void Storage::refuseAccess(const Object &object) const {
  code.refuse(ir::Reason::UnsupportedConstruct,
              fmt::format("{} is accessed as a type that it does not hold", describe(object)));
}

std::optional<Storage::Cell> Storage::cellAt(const Place &place, Type type) {
  const auto constant = ir::asInteger(byteOffset(place));
  for (Slot &slot : place.object->slots) {
    const auto found = slot.find(constant.value_or(place.offset));
    if (!found)
      continue;
    if (found->second != 0 || !isInterchangeable(slot.type, type))
      return std::nullopt;
    Expr index = count(found->first);
    for (const Step &step :
         llvm::ArrayRef(place.steps).take_front(constant ? 0 : place.steps.size())) {
      const auto scalars = scalarsPerStep(*place.object, slot, step);
      if (!scalars && step.index != count(0))
        return std::nullopt;
      index = ir::binary(Op::Add, index,
                         ir::binary(Op::Multiply, step.index, count(scalars.value_or(0))));
    }
    return Cell{&slot, index};
  }
  return std::nullopt;
}

Expr Storage::storageOf(Object &object, Slot &slot) {
  if (slot.storage)
    return slot.storage;
  std::string name = object.name.empty() ? "" : object.name + slot.path;
  const bool isArray = !slot.dimensions.empty();
  slot.storage = isArray ? ir::localArray(std::move(name), slot.type, slot.length())
                         : ir::variable(std::move(name), slot.type);
  code.declare(slot.storage, object.born, slot.isShared && !isArray ? ir::zero(slot.type) : Expr());
  return slot.storage;
}

Expr Storage::scalarOf(Object &object, Cell cell) {
  const Expr storage = storageOf(object, *cell.slot);
  return storage->op == Op::Array ? ir::element(storage, cell.index) : storage;
}

Place Storage::enumerate(const Place &place, Type type) {
  Object &object = *place.object;
  std::int64_t stride = 0;
  for (const Step &step : place.steps)
    if (step.index != count(0))
      stride = std::gcd(stride, step.bytes);
  if (stride == 0 || object.bytes / stride > maxEnumerated)
    refuseAccess(object);
  const Expr offset = byteOffset(place);
  Place result;
  for (std::int64_t at = (place.offset % stride + stride) % stride; at < object.bytes;
       at += stride) {
    const Place candidate = member(startOf(object), at, "");
    if (!cellAt(candidate, type) && overlapsOf(object, at, type).empty())
      continue;
    result =
        result ? choice(ir::binary(Op::Equal, offset, count(at)), candidate, result) : candidate;
  }
  if (!result)
    refuseAccess(object);
  return result;
}

Expr Storage::loadBytes(Object &object, std::int64_t offset, Type type) {
  Expr bits;
  for (const auto [slot, index, start] : overlapsOf(object, offset, type)) {
    const Expr part = shiftedByBytes(bitsOf(scalarOf(object, {slot, count(index)})), start);
    bits = bits ? ir::binary(Op::BitOr, bits, part) : part;
  }
  if (!bits)
    refuseAccess(object);
  return fromBits(type, bits);
}

void Storage::storeBytes(Object &object, std::int64_t offset, Expr value) {
  const std::vector<Overlap> overlaps = overlapsOf(object, offset, value->type);
  if (overlaps.empty())
    refuseAccess(object);
  const Expr bits = code.snapshot(bitsOf(value));
  const Expr mask = ir::convert(Type::U64, ir::integer(unsignedOfSize(value->type), -1));
  for (const auto [slot, index, start] : overlaps) {
    slot->isShared = true;
    slot->known.reset();
    const Expr scalar = scalarOf(object, {slot, count(index)});
    Expr merged = shiftedByBytes(bits, -start);
    if (start < 0 || start + ir::sizeOf(slot->type) > ir::sizeOf(value->type)) {
      const Expr kept = ir::unary(Op::Complement, shiftedByBytes(mask, -start));
      merged = ir::binary(Op::BitOr, ir::binary(Op::BitAnd, bitsOf(scalar), kept), merged);
    }
    code.assign(scalar, fromBits(slot->type, merged), object.born);
  }
}

Value Storage::load(const Place &place, Type type) {
  const auto asValue = [&](Expr scalar) {
    return type == Type::Pointer ? Value(memoryAt(scalar)) : Value(ir::bitCast(type, scalar));
  };
  if (place.kind == Kind::Choice) {
    const Value then = load(place.choices[0], type);
    return choice(place.expr, then, load(place.choices[1], type));
  }
  if (place.kind != Kind::Local)
    return asValue(ir::load(type, address(place)));
  Object &object = *place.object;
  if (const auto cell = cellAt(place, type)) {
    if (const Slot &slot = *cell->slot;
        slot.known && slot.type == type && slot.knownSince > code.startOfIteration())
      return *slot.known;
    if (type == Type::Pointer && object.kind == Object::Kind::Local &&
        cell->slot->dimensions.empty())
      return loadPointer(object, *cell->slot);
    return asValue(scalarOf(object, *cell));
  }
  if (const auto offset = ir::asInteger(byteOffset(place)))
    return loadBytes(object, *offset, type);
  return load(enumerate(place, type), type);
}

void Storage::store(const Place &place, const Value &value) {
  if (!value.place && !value.number)
    code.refuse(ir::Reason::UnsupportedConstruct, "a value is missing");
  if (place.kind == Kind::Choice) {
    ir::Body then = code.part([&] { store(place.choices[0], value); });
    code.branch(place.expr, std::move(then), code.part([&] { store(place.choices[1], value); }));
  } else if (place.kind == Kind::Local) {
    storeLocal(place, value);
  } else if (value.place) {
    code.refuse(ir::Reason::UnsupportedConstruct, "it stores a pointer in memory");
  } else {
    code.assign(ir::load(value.number->type, address(place)), value.number, Code::beforeRegion);
  }
}

void Storage::storeLocal(const Place &place, const Value &value) {
  Object &object = *place.object;
  if (object.kind == Object::Kind::Constant)
    code.refuse(ir::Reason::UnsupportedConstruct,
                fmt::format("it writes the constant {}", describe(object)));
  const Type type = value.place ? Type::Pointer : value.number->type;
  const auto cell = cellAt(place, type);
  const auto offset = ir::asInteger(byteOffset(place));
  if (cell && value.place && object.kind == Object::Kind::Local && cell->slot->dimensions.empty())
    storePointer(object, *cell->slot, value.place);
  else if (cell)
    code.assign(scalarOf(object, *cell),
                value.place ? address(value.place) : ir::bitCast(cell->slot->type, value.number),
                object.born);
  else if (offset && !value.place)
    storeBytes(object, *offset, value.number);
  else
    store(enumerate(place, type), value);
  if (cell)
    remember(object, *cell->slot, value);
}

void Storage::remember(const Object &object, Slot &slot, Value value) {
  bool isKnown = object.kind == Object::Kind::Local && slot.dimensions.empty() &&
                 code.isStraightSince(object.born) &&
                 (value.place || value.number->type == slot.type);
  forEachExpr(value, [&](const Expr &part) { isKnown = isKnown && code.isFrozen(part); });
  slot.known = isKnown ? std::optional(std::move(value)) : std::nullopt;
  slot.knownSince = code.tick();
}

Place Storage::loadPointer(Object &object, Slot &slot) {
  slot.lastUse = code.tick();
  if (slot.targets.empty())
    slot.targets.push_back(memoryAt(storageOf(object, slot)));
  Place result = slot.targets.front();
  for (std::size_t which = 1; which < slot.targets.size(); ++which) {
    const Expr held = ir::integer(Type::I32, static_cast<std::int64_t>(which));
    result = choice(ir::binary(Op::Equal, slot.tag, held), slot.targets[which], result);
  }
  return result;
}

void Storage::addTargets(Object &object, Slot &slot, const Place &target) {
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
    added.expr = storageOf(object, slot);
  for (Step &step : added.steps) {
    step.index = ir::variable(object.name, Type::I64);
    code.declare(step.index, object.born);
  }
  if (slot.targets.size() == 2) {
    slot.tag = ir::variable("", Type::I32);
    code.declare(slot.tag, object.born, ir::zero(Type::I32));
  }
}

void Storage::assignTarget(const Object &object, const Slot &slot, const Place &target) {
  if (target.kind == Kind::Choice && !isAll(target, Kind::Memory)) {
    ir::Body then = code.part([&] { assignTarget(object, slot, target.choices[0]); });
    code.branch(target.expr, std::move(then),
                code.part([&] { assignTarget(object, slot, target.choices[1]); }));
    return;
  }
  Place from = target.kind == Kind::Choice ? memoryAt(address(target)) : target;
  if (from.steps.size() > 1)
    from = snapshot(from).place;
  const auto held =
      llvm::find_if(slot.targets, [&](const Place &each) { return haveSameShape(each, from); });
  if (from.kind == Kind::Memory)
    code.assign(held->expr, from.expr, object.born);
  for (const auto [to, step] : llvm::zip(held->steps, from.steps))
    code.assign(to.index, step.index, object.born);
  if (slot.tag)
    code.assign(slot.tag, ir::integer(Type::I32, held - slot.targets.begin()), object.born);
}

void Storage::storePointer(Object &object, Slot &slot, const Place &target) {
  if (code.isStraightSince(object.born)) {
    slot.targets.clear();
    slot.tag = {};
  }
  addTargets(object, slot, target);
  assignTarget(object, slot, target);
  slot.lastUse = code.tick();
}

Expr Storage::snapshotUnder(Expr condition, Expr value) {
  // Pointers in memory never change in a region, so their loads can wait until they are needed.
  if (ir::anyOf(value, [](Expr part) {
        return part->op == Op::Element || (part->op == Op::Load && part->type != Type::Pointer);
      }))
    return code.snapshot(ir::select(condition, value, ir::zero(value->type)));
  return ir::rewrite(
      value, [&](Expr part) { return part->op == Op::Variable ? code.snapshot(part) : Expr(); });
}

Place Storage::snapshotUnder(Expr condition, Place place) {
  if (place.kind != Kind::Choice) {
    forEachExpr(place, [&](Expr &part) { part = snapshotUnder(condition, part); });
    return place;
  }
  const Expr first = code.snapshot(ir::binary(Op::And, condition, place.expr));
  const Expr second = ir::binary(Op::And, condition, ir::unary(Op::Not, first));
  Place then = snapshotUnder(first, place.choices[0]);
  return choice(first, std::move(then), snapshotUnder(second, place.choices[1]));
}

Value Storage::snapshot(Value value, const std::string &name) {
  if (value.place.kind == Kind::Choice)
    return snapshotUnder(ir::boolean(true), value.place);
  forEachExpr(value, [&](Expr &part) { part = code.snapshot(part, name); });
  return value;
}

Expr Storage::address(const Place &place) {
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

Expr Storage::compare(Op op, const Place &left, const Place &right) {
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

Expr Storage::distance(const Place &to, const Place &from, Expr elementBytes) {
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
