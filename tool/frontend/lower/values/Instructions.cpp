#include "frontend/lower/values/Instructions.h"

#include "frontend/lower/values/Numbers.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSwitch.h>

#include <limits>

namespace looplift::frontend::lower {

using ir::Expr;
using ir::Op;
using ir::Type;
using llvm::StringRef;

namespace {

using Operands = std::vector<std::vector<Expr>>;

/// Without the width of its registers. Empty for a builtin that is no x86 instruction.
StringRef mnemonicOf(StringRef name) {
  if (!name.consume_front("__builtin_ia32_"))
    return {};
  return name.ends_with("128") || name.ends_with("256") ? name.drop_back(3) : name;
}

Expr shuffled(StringRef mnemonic, const Operands &operands, std::int64_t mask, std::size_t lane) {
  const std::size_t half = lane / 4 * 4;
  if (mnemonic == "shufpd")
    return operands[lane % 2][lane / 2 * 2 + (mask >> lane & 1)];
  if (mnemonic == "shufps" || mnemonic == "pshufd")
    return operands[mnemonic == "shufps" ? lane % 4 / 2 : 0][half + (mask >> 2 * (lane % 4) & 3)];
  if (mnemonic.starts_with("vextractf128"))
    return operands[0][(mask & 1) * operands[0].size() / 2 + lane];
  return {};
}

Expr shifted(StringRef mnemonic, Expr value, std::int64_t places) {
  if (!llvm::is_contained({"pslldi", "psllqi", "psrldi", "psrlqi", "psradi"}, mnemonic) ||
      ir::sizeOf(value->type) != (mnemonic.ends_with("qi") ? 8 : 4) || places < 0 ||
      places >= 8 * ir::sizeOf(value->type))
    return {};
  const Type plain = ir::sizeOf(value->type) == 4 ? Type::U32 : Type::U64;
  return ir::binary(mnemonic.starts_with("psll") ? Op::ShiftLeft : Op::ShiftRight,
                    mnemonic == "psradi" ? value : ir::convert(plain, value),
                    ir::integer(Type::I32, places));
}

/// All bits are set where the relation holds: "lt", "nle", "unord".
Expr compared(StringRef relation, Expr a, Expr b) {
  const bool isNegated = relation.consume_front("n") || relation.consume_front("un");
  const Expr holds = llvm::StringSwitch<Expr>(relation)
                         .Case("eq", ir::binary(Op::Equal, a, b))
                         .Case("lt", ir::binary(Op::Less, a, b))
                         .Case("le", ir::binary(Op::LessEqual, a, b))
                         .Case("ord", ir::binary(Op::And, ir::binary(Op::Equal, a, a),
                                                 ir::binary(Op::Equal, b, b)))
                         .Default({});
  if (!holds)
    return {};
  const Type bits = a->type == Type::F32 ? Type::I32 : Type::I64;
  return ir::bitCast(a->type, ir::select(holds, ir::integer(bits, isNegated ? 0 : -1),
                                         ir::integer(bits, isNegated ? -1 : 0)));
}

/// What does not fit gives the lowest integer.
Expr asInt32(Expr value) {
  const Expr fits =
      ir::binary(Op::And, ir::binary(Op::GreaterEqual, value, ir::real(value->type, -0x1p31)),
                 ir::binary(Op::Less, value, ir::real(value->type, 0x1p31)));
  return ir::select(fits, ir::convert(Type::I32, value),
                    ir::integer(Type::I32, std::numeric_limits<std::int32_t>::min()));
}

} // namespace

Expr Instruction::extremum(std::size_t lane) const {
  StringRef rest = mnemonicOf(name);
  const bool isMaximum = rest.consume_front("max");
  if ((!isMaximum && !rest.consume_front("min")) || operands.size() != 2 || mayFlush)
    return {};
  const Expr first = operands[0][lane];
  const Expr second = operands[1][lane];
  const bool isScalar = !rest.consume_front("p");
  if ((isScalar && !rest.consume_front("s")) || !ir::isFloat(first->type) ||
      rest != (first->type == Type::F32 ? "s" : "d"))
    return {};
  if (isScalar && lane > 0)
    return first;
  return ir::select(ir::binary(isMaximum ? Op::Greater : Op::Less, first, second), first, second);
}

Expr Instruction::result(std::size_t lane) const {
  if (operands.empty())
    return {};
  if (name == "__builtin_elementwise_sqrt")
    return realCall(ir::Intrinsic::Sqrt, {operands[0][lane]});
  StringRef mnemonic = mnemonicOf(name);
  if (llvm::is_contained({"cvtpd2dq", "cvtps2dq", "cvttpd2dq", "cvttps2dq"}, mnemonic)) {
    if (lane >= operands[0].size())
      return ir::zero(Type::I32);
    const Expr value = operands[0][lane];
    return asInt32(mnemonic.starts_with("cvtt") ? value : realCall(ir::Intrinsic::Rint, {value}));
  }
  if (lane >= operands[0].size())
    return {};
  if (const auto number = ir::asInteger(operands.back()[0]);
      number && operands.back().size() == 1) {
    const Expr moved = shuffled(mnemonic, operands, *number, lane);
    return moved ? moved : shifted(mnemonic, operands[0][lane], *number);
  }
  if (mnemonic == "pmuludq") {
    const auto factor = [&](std::size_t which) {
      return ir::convert(Type::U64, ir::convert(Type::U32, operands[which].at(2 * lane)));
    };
    return ir::binary(Op::Multiply, factor(0), factor(1));
  }
  if (operands.size() == 2 && mnemonic.consume_front("cmp"))
    return mnemonic.consume_back("pd") || mnemonic.consume_back("ps")
               ? compared(mnemonic, operands[0][lane], operands[1][lane])
               : Expr();
  return extremum(lane);
}

} // namespace looplift::frontend::lower
