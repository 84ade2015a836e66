#include "frontend/lower/values/Numbers.h"

#include "ir/Intrinsic.h"

#include <llvm/ADT/STLExtras.h>

#include <limits>

namespace looplift::frontend::lower {

using ir::binary;
using ir::Expr;
using ir::Intrinsic;
using ir::Op;
using ir::Type;

namespace {

Expr negated(Expr x) { return ir::unary(Op::Negate, x); }
Expr times(Expr x, Expr y) { return binary(Op::Multiply, x, y); }

Value settled(Code &code, const Value &z) {
  const Expr real = code.snapshot(z.number);
  return {real, z.imaginary ? code.snapshot(z.imaginary) : ir::zero(real->type)};
}

Value callPair(std::pair<Intrinsic, Intrinsic> functions, const std::vector<Expr> &parts) {
  return {ir::call(functions.first, parts[0]->type, parts),
          ir::call(functions.second, parts[0]->type, parts)};
}

/// By the name of the function for double.
std::optional<Value> complexCall(Code &code, llvm::StringRef name,
                                 llvm::ArrayRef<Value> arguments) {
  if (name == "creal" || name == "cimag")
    return name == "creal" ? arguments[0].number : arguments[0].imaginary;
  if (name == "conj")
    return Value(arguments[0].number, negated(arguments[0].imaginary));
  const Value z = settled(code, arguments[0]);
  if (name == "cabs")
    return realCall(Intrinsic::Hypot, {z.number, z.imaginary});
  if (name == "carg")
    return realCall(Intrinsic::Atan2, {z.imaginary, z.number});
  const auto functions = ir::complexFunction(name);
  if (!functions || arguments.size() != (name == "cpow" ? 2U : 1U))
    return std::nullopt;
  if (arguments.size() == 1)
    return callPair(*functions, {z.number, z.imaginary});
  const Value w = settled(code, arguments[1]);
  return callPair(*functions, {z.number, z.imaginary, w.number, w.imaginary});
}

/// isnan and its relatives, as a number of any type, or null.
Expr classification(llvm::StringRef name, Expr x) {
  const Expr infinity = ir::real(x->type, std::numeric_limits<double>::infinity());
  const Expr size = realCall(Intrinsic::Fabs, {x});
  if (name == "isnan")
    return binary(Op::NotEqual, x, x);
  if (name == "isinf")
    return binary(Op::Equal, size, infinity);
  if (name == "isinf_sign")
    return binary(Op::Subtract, ir::convert(Type::I32, binary(Op::Equal, x, infinity)),
                  ir::convert(Type::I32, binary(Op::Equal, x, negated(infinity))));
  if (name == "isfinite" || name == "finite")
    return binary(Op::Less, size, infinity);
  if (name == "signbit") {
    const Type bits = x->type == Type::F32 ? Type::I32 : Type::I64;
    return binary(Op::Less, ir::bitCast(bits, x), ir::zero(bits));
  }
  return {};
}

/// Null for a plain Pow: a call, unless the site's own function knows the exponent to be 2 or -1.
Expr foldedPower(Code &code, Expr base, Expr exponent, Folding folding) {
  const bool isConstant = exponent->op == Op::Constant;
  const Expr one = ir::real(base->type, 1);
  if (isConstant && (exponent->real == 0 || exponent->real == 1))
    return exponent->real == 0 ? one : base;
  if (folding == Folding::Never)
    return realCall(Intrinsic::PowCalled, {base, exponent});
  if (isConstant && exponent->real != 2 && exponent->real != -1)
    return {};
  // libm's result is now and then an ulp from the product or the quotient.
  if (folding == Folding::Perhaps)
    return realCall(Intrinsic::PowFolded, {base, exponent});
  if (!isConstant)
    return {};
  if (exponent->real == -1)
    return binary(Op::Divide, one, base);
  const Expr once = code.snapshot(base);
  return times(once, once);
}

/// jn or yn. CUDA's take no negative order.
Expr besselCall(Code &code, llvm::StringRef name, Expr order, Expr x) {
  order = code.snapshot(order);
  const Expr zero = ir::zero(order->type);
  const Expr value = code.snapshot(
      ir::call(*ir::libmFunction(name), x->type, {binary(Op::Max, order, negated(order)), x}));
  const Expr isOdd =
      binary(Op::NotEqual, binary(Op::BitAnd, order, ir::integer(order->type, 1)), zero);
  return ir::select(binary(Op::And, binary(Op::Less, order, zero), isOdd), negated(value), value);
}

Expr integerCall(llvm::StringRef name, Expr x) {
  if (llvm::is_contained({"abs", "labs", "llabs", "imaxabs"}, name) && ir::isSigned(x->type))
    return binary(Op::Max, x, negated(x));
  const auto counted = [&](Intrinsic function) {
    return ir::call(function, Type::I32, {ir::convert(Type::U64, x)});
  };
  name = name.rtrim('l');
  if (name == "popcount")
    return counted(Intrinsic::OnesIn);
  if (name == "ctz")
    return counted(Intrinsic::TrailingZerosIn);
  if (name == "clz")
    return binary(Op::Subtract, counted(Intrinsic::LeadingZerosIn),
                  ir::integer(Type::I32, 64 - 8 * ir::sizeOf(x->type)));
  return {};
}

/// What is not passed on to the device's function of the same name, or null.
Expr rewrittenCall(Code &code, llvm::StringRef name, llvm::ArrayRef<Expr> numbers,
                   Folding folding) {
  const Expr x = numbers[0];
  if (llvm::is_contained({"jn", "jnf", "yn", "ynf"}, name))
    return besselCall(code, name, x, numbers[1]);
  if (!ir::isFloat(x->type))
    return integerCall(name, x);
  if (x->type == Type::F32 && name != "isinf")
    name.consume_back("f");
  if (name == "elementwise_sqrt")
    return realCall(Intrinsic::Sqrt, {x});
  if (numbers.size() == 1)
    return classification(name, x);
  if (numbers[1]->type != x->type)
    return {};
  if (name == "fmax" || name == "fmin")
    return ir::call(name == "fmax" ? Intrinsic::Maximum : Intrinsic::Minimum, x->type,
                    numbers.vec());
  return name == "pow" ? foldedPower(code, x, numbers[1], folding) : Expr();
}

} // namespace

Expr dividedExactly(Expr bytes, std::int64_t size) {
  if (size <= 1)
    return ir::convert(Type::I64, bytes);
  if (const auto known = ir::asInteger(bytes))
    return *known % size == 0 ? count(*known / size) : Expr();
  if (bytes->op == Op::Convert && ir::isInteger(bytes[0]->type) && ir::sizeOf(bytes->type) == 8)
    return dividedExactly(bytes[0], size);
  if (bytes->op == Op::Multiply)
    for (const std::size_t side : {0, 1})
      if (const Expr factor = dividedExactly(bytes[side], size))
        return binary(Op::Multiply, factor, ir::convert(Type::I64, bytes[1 - side]));
  return {};
}

Expr realCall(Intrinsic function, std::vector<Expr> arguments) {
  const Type type = arguments.front()->type;
  return ir::call(function, type, std::move(arguments));
}

Expr promoted(Expr number) {
  return ir::sizeOf(number->type) < 4 ? ir::convert(Type::I32, number) : number;
}

Value complexOperation(Code &code, Op op, Value left, Value right) {
  if (op == Op::Add || op == Op::Subtract) {
    const Expr real = binary(op, left.number, right.number);
    if (!left.imaginary)
      return {real, op == Op::Add ? right.imaginary : negated(right.imaginary)};
    return {real, right.imaginary ? binary(op, left.imaginary, right.imaginary) : left.imaginary};
  }
  if (op == Op::Multiply && !left.imaginary) {
    const Expr factor = code.snapshot(left.number);
    return {times(factor, right.number), times(factor, right.imaginary)};
  }
  if (!ir::isComparison(op) && !right.imaginary) {
    const Expr factor = code.snapshot(right.number);
    return {binary(op, left.number, factor), binary(op, left.imaginary, factor)};
  }
  left = settled(code, left);
  right = settled(code, right);
  if (ir::isComparison(op))
    return binary(op == Op::Equal ? Op::And : Op::Or, binary(op, left.number, right.number),
                  binary(op, left.imaginary, right.imaginary));
  return callPair(
      op == Op::Multiply
          ? std::pair(Intrinsic::ComplexProductReal, Intrinsic::ComplexProductImaginary)
          : std::pair(Intrinsic::ComplexQuotientReal, Intrinsic::ComplexQuotientImaginary),
      {left.number, left.imaginary, right.number, right.imaginary});
}

std::optional<Value> mathCall(Code &code, llvm::StringRef name, Type result,
                              llvm::ArrayRef<Value> arguments, Folding folding) {
  if (arguments.empty() || llvm::any_of(arguments, [](const Value &each) { return !each.number; }))
    return std::nullopt;
  if (arguments[0].imaginary) {
    name.consume_back("f");
    return complexCall(code, name, arguments);
  }
  std::vector<Expr> numbers;
  for (const Value &each : arguments)
    numbers.push_back(each.number);
  if (name == "complex" && numbers.size() == 2)
    return Value(numbers[0], numbers[1]);
  if (const Expr rewritten = rewrittenCall(code, name, numbers, folding))
    return ir::convert(result, rewritten);
  if (const auto function = ir::libmFunction(name))
    return ir::call(*function, result, std::move(numbers));
  return std::nullopt;
}

} // namespace looplift::frontend::lower
