#include "frontend/lower/values/BitFields.h"

#include "frontend/lower/values/Snapshots.h"

#include <llvm/Support/MathExtras.h>

namespace looplift::frontend::lower {

using ir::Expr;
using ir::Op;
using ir::Type;

namespace {

Type wordFor(BitField bits) { return bits.bytes() > 4 ? Type::U64 : Type::U32; }

Expr shifted(Op op, Expr word, int count) {
  return ir::binary(op, word, ir::integer(Type::I32, count));
}

Expr masked(Expr word, std::uint64_t mask) {
  return ir::binary(Op::BitAnd, word, ir::integer(word->type, static_cast<std::int64_t>(mask)));
}

Place byteOf(const Place &place, int at) { return member(narrowedTo(place, {}), at, ""); }

} // namespace

Expr loadBitField(Storage &storage, const Place &place, Type type) {
  const auto [first, width] = place.bits;
  const Type word = wordFor(place.bits);
  Expr all;
  for (int at = 0; at < place.bits.bytes(); ++at) {
    const Expr byte = ir::convert(word, storage.load(byteOf(place, at), Type::U8).number);
    all = all ? ir::binary(Op::BitOr, all, shifted(Op::ShiftLeft, byte, 8 * at)) : byte;
  }
  if (!ir::isSigned(type))
    return ir::convert(type, masked(shifted(Op::ShiftRight, all, first), llvm::maxUIntN(width)));
  const int spare = (8 * ir::sizeOf(word)) - width;
  const Expr atTop = ir::convert(word == Type::U64 ? Type::I64 : Type::I32,
                                 shifted(Op::ShiftLeft, all, spare - first));
  return ir::convert(type, shifted(Op::ShiftRight, atTop, spare));
}

void storeBitField(Code &code, Storage &storage, const Place &place, Expr value) {
  const auto [first, width] = place.bits;
  const Type word = wordFor(place.bits);
  const Expr bits = code.snapshot(shifted(Op::ShiftLeft, ir::convert(word, value), first));
  const Place target = snapshot(code, place).place;
  for (int at = 0; at < place.bits.bytes(); ++at) {
    const Place byte = byteOf(target, at);
    const auto own = static_cast<std::uint8_t>(llvm::maxUIntN(width) << first >> (8 * at));
    Expr merged = shifted(Op::ShiftRight, bits, 8 * at);
    if (own != UINT8_MAX) {
      const Expr old = ir::convert(word, storage.load(byte, Type::U8).number);
      merged = ir::binary(Op::BitOr, masked(old, UINT8_MAX - own), masked(merged, own));
    }
    storage.store(byte, ir::convert(Type::U8, merged));
  }
}

} // namespace looplift::frontend::lower
