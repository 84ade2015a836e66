#include "frontend/lower/values/Storage.h"

#include "frontend/lower/values/BitFields.h"

#include <fmt/format.h>

#include <numeric>

namespace looplift::frontend::lower {

using ir::Expr;
using ir::Op;
using ir::Type;
using Kind = Place::Kind;

namespace {

constexpr std::int64_t maxEnumerated = 64;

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

} // namespace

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

Expr Storage::scalarOf(Object &object, Cell cell) {
  const Expr storage = storageOf(code, object, *cell.slot);
  return storage->op == Op::Array ? ir::element(storage, cell.index) : storage;
}

void Storage::noteRead(Slot &slot) {
  if (slot.storage)
    code.noteRead(slot.storage);
  for (Place &target : slot.targets)
    forEachExpr(target, [&](const Expr &part) { code.noteRead(part); });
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
    noteRead(*slot);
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
    code.noteRead(scalar);
    return type == Type::Pointer ? Value(memoryAt(scalar)) : Value(ir::bitCast(type, scalar));
  };
  if (place.kind == Kind::Choice) {
    const Value then = load(place.choices[0], type);
    return choice(place.expr, then, load(place.choices[1], type));
  }
  if (place.bits)
    return loadBitField(*this, place, type);
  if (place.kind != Kind::Local)
    return asValue(ir::load(type, pointers.address(place)));
  Object &object = *place.object;
  if (const auto cell = cellAt(place, type)) {
    noteRead(*cell->slot);
    if (const Slot &slot = *cell->slot;
        slot.known && slot.type == type && slot.knownSince > code.startOfIteration())
      return *slot.known;
    if (type == Type::Pointer && object.kind == Object::Kind::Local &&
        cell->slot->dimensions.empty())
      return pointers.load(object, *cell->slot);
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
  } else if (place.bits) {
    storeBitField(code, *this, place, value.number);
  } else if (place.kind == Kind::Local) {
    storeLocal(place, value);
  } else if (value.place) {
    code.refuse(ir::Reason::UnsupportedConstruct, "it stores a pointer in memory");
  } else {
    code.assign(ir::load(value.number->type, pointers.address(place)), value.number,
                Code::beforeRegion);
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
    pointers.store(object, *cell->slot, value.place);
  else if (cell)
    code.assign(scalarOf(object, *cell),
                value.place ? pointers.address(value.place)
                            : ir::bitCast(cell->slot->type, value.number),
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

} // namespace looplift::frontend::lower
