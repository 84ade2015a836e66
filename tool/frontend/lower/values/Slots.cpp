#include "frontend/lower/values/Slots.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace looplift::frontend::lower {

using ir::Expr;
using ir::Op;
using ir::Type;

namespace {

bool isInterchangeable(Type a, Type b) {
  return ir::sizeOf(a) == ir::sizeOf(b) && (a == Type::Pointer) == (b == Type::Pointer);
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

std::string describe(const Object &object) {
  return object.name.empty() ? "a temporary" : fmt::format("'{}'", object.name);
}

Expr storageOf(Code &code, const Object &object, Slot &slot) {
  if (slot.storage)
    return slot.storage;
  std::string name = object.name.empty() ? "" : object.name + slot.path;
  const bool isArray = !slot.dimensions.empty();
  slot.storage = isArray ? ir::localArray(std::move(name), slot.type, slot.length())
                         : ir::variable(std::move(name), slot.type);
  code.declare(slot.storage, object.born, slot.isShared && !isArray ? ir::zero(slot.type) : Expr());
  return slot.storage;
}

std::optional<Cell> cellAt(const Place &place, Type type) {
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

} // namespace looplift::frontend::lower
