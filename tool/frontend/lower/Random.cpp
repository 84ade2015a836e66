// The C library's generators, as glibc has them.
//   drand48()      state = (state * a + c) & mask; the number is made of the state's bits
//   rand()         number = draw(draws); draws = draws + 1
// A launch reads and writes the library's state: see looplift/launch/draws.h.
#include "frontend/lower/Lowering.h"
#include "ir/Intrinsic.h"

#include <fmt/format.h>
#include <llvm/Support/SaveAndRestore.h>

namespace looplift::frontend::lower {

using namespace clang;
using ir::Op;
using ir::Type;

namespace {

bool isGenerator(const FunctionDecl *function, const Program &program) {
  if (function->getIdentifier() == nullptr)
    return false;
  const llvm::StringRef name = function->getName();
  return llvm::is_contained({"rand", "random", "rand_r", "drand48", "lrand48", "mrand48"}, name) &&
         function->getNumParams() == (name == "rand_r" ? 1 : 0) && function->isExternC() &&
         isFromSystemHeader(function) && !function->hasBody() && !program.defines(name);
}

ir::Expr with(Op op, ir::Expr left, std::int64_t right) {
  return ir::binary(op, left, ir::integer(left->type, right));
}

ir::Expr next(Code &code, Storage &storage, const Place &draws) {
  const ir::Expr before = storage.load(draws, Type::I64).number;
  const ir::Expr number = code.snapshot(ir::call(ir::Intrinsic::Draw, Type::I32, {before}));
  storage.store(draws, with(Op::Add, before, 1));
  return number;
}

ir::Expr next48(Code &code, Storage &storage, const Place &state, llvm::StringRef name) {
  const auto now = [&] { return storage.load(state, Type::U64).number; };
  storage.store(state, with(Op::BitAnd, with(Op::Add, with(Op::Multiply, now(), 0x5DEECE66D), 0xB),
                            (std::int64_t{1} << 48) - 1));
  if (name == "drand48")
    return code.snapshot(
        ir::binary(Op::Multiply, ir::convert(Type::F64, now()), ir::real(Type::F64, 0x1p-48)));
  return code.snapshot(
      ir::convert(Type::I32, with(Op::ShiftRight, now(), name == "lrand48" ? 17 : 16)));
}

ir::Expr nextFromSeed(Code &code, Storage &storage, const Place &seed) {
  ir::Expr state = storage.load(seed, Type::U32).number;
  ir::Expr number;
  for (const int mask : {2047, 1023, 1023}) {
    state = code.snapshot(with(Op::Add, with(Op::Multiply, state, 1103515245), 12345));
    const ir::Expr bits = with(Op::BitAnd, with(Op::ShiftRight, state, 16), mask);
    number = number ? ir::binary(Op::BitOr, with(Op::ShiftLeft, number, 10), bits) : bits;
  }
  storage.store(seed, state);
  return with(Op::BitAnd, ir::convert(Type::I32, number), INT32_MAX);
}

} // namespace

std::optional<Value> Lowering::draw(const Call &call) {
  if (!isGenerator(call.callee, knowledge.program))
    return std::nullopt;
  const llvm::StringRef name = call.callee->getName();
  // The threads of a team take their numbers in no order.
  if (inParallel && name != "rand_r")
    return std::nullopt;
  moveTo(call.syntax);
  const ir::Refusal refusal{ir::Reason::CallWithEffects, code.where,
                            fmt::format("{} calls '{}'", subject(), name.str())};
  const llvm::SaveAndRestore withinCall(code.callDepth, code.callDepth + 1);
  using enum ir::Input::Kind;
  const ir::Expr number = name == "rand_r" ? nextFromSeed(code, storage, call.arguments[0].place)
                          : name.ends_with("48")
                              ? next48(code, storage, inputs.generator(Rand48, refusal), name)
                              : next(code, storage, inputs.generator(Draws, refusal));
  return convert(number, call.callee->getReturnType());
}

} // namespace looplift::frontend::lower
