#include "analysis/Interval.h"

#include "ir/Polynomial.h"

#include <fmt/format.h>

#include <map>

namespace looplift::analysis {

using namespace ir;

Interval::Interval() : spelling(ir::call("anything", Type::I64, {})) {}

Interval Interval::call(std::string function, std::vector<Expr> arguments) {
  return Interval(ir::call(std::move(function), Type::I64, std::move(arguments)));
}

Interval Interval::only(Expr number) { return Interval(number, true); }
Interval Interval::between(Expr first, Expr last) { return call("Range", {first, last}); }

Interval Interval::ofType(Type type) {
  const std::int64_t count = std::int64_t{1} << (type == Type::Bool ? 1 : 8 * sizeOf(type));
  const std::int64_t lowest = isSigned(type) ? -count / 2 : 0;
  return between(constant(lowest), constant(lowest + count - 1));
}

Interval Interval::variable(std::string name) {
  return Interval(ir::variable(std::move(name), Type::I64));
}

Interval Interval::ofCells(Type type, Expr address, Expr count) {
  return call(fmt::format("launch.lookOver<{}>", spell(type)),
              {ir::call("pointer", Type::Pointer, {address}), count});
}

Interval Interval::sweep(const Interval &start, const Interval &limit, std::int64_t step) {
  return call("sweep", {start.spelling, limit.spelling, constant(step)});
}

Interval operator+(const Interval &a, const Interval &b) {
  if (a.isNumber && b.isNumber)
    return Interval::only(binary(Op::Add, a.spelling, b.spelling));
  if (a.spelling == constant(0) || b.spelling == constant(0))
    return a.isNumber ? b : a;
  return Interval::call("+", {a.spelling, b.spelling});
}

Interval operator-(const Interval &a, const Interval &b) {
  if (a.isNumber && b.isNumber)
    return Interval::only(binary(Op::Subtract, a.spelling, b.spelling));
  return Interval::call("-", {a.spelling, b.spelling});
}

Interval operator*(const Interval &a, const Interval &b) {
  if (a.isNumber && b.isNumber)
    return Interval::only(binary(Op::Multiply, a.spelling, b.spelling));
  if (a.spelling == constant(1) || b.spelling == constant(1))
    return a.isNumber ? b : a;
  return Interval::call("*", {a.spelling, b.spelling});
}

Interval Interval::apply(Op op, const Interval &a, const Interval &b) {
  static const std::map<Op, const char *> functions{{Op::Min, "least"},
                                                    {Op::Max, "greatest"},
                                                    {Op::Divide, "quotientOf"},
                                                    {Op::Remainder, "remainderOf"},
                                                    {Op::ShiftRight, "shiftedRight"}};
  // There are least() and greatest() of two numbers as well, which give a number.
  const Interval first = a.isNumber && b.isNumber ? between(a.spelling, a.spelling) : a;
  return call(functions.at(op), {first.spelling, b.spelling});
}

Interval Interval::asMask() const { return call("masked", {spelling}); }
Interval Interval::asUnsigned() const { return call("asUnsigned", {spelling}); }
Interval Interval::asSigned() const { return call("asSigned", {spelling}); }

Interval Interval::wrappedInto(Type type) const {
  return call("wrappedInto", {spelling, ofType(type).spelling});
}

Interval Interval::bytes(std::int64_t width) const {
  return width == 1 ? *this : call("bytes", {spelling, constant(width)});
}

Interval Interval::hull(const Interval &other) const {
  return call("hull", {spelling, other.spelling});
}

Interval Interval::overlap(const Interval &other) const {
  return call("overlap", {spelling, other.spelling});
}

Interval Interval::atLeast(Expr floor) const { return call("atLeast", {spelling, floor}); }
Interval Interval::atMost(Expr ceiling) const { return call("atMost", {spelling, ceiling}); }
Interval Interval::without(Expr number) const { return call("without", {spelling, number}); }

Expr Interval::size() const { return ir::call("sizeOf", Type::I64, {spelling}); }
Expr Interval::neverNegative() const { return ir::call("neverNegative", Type::Bool, {spelling}); }
Expr Interval::neverZero() const { return ir::call("neverZero", Type::Bool, {spelling}); }

Expr areNested(const std::vector<Dimension> &dimensions) {
  std::vector<Expr> arguments;
  arguments.reserve(dimensions.size());
  for (const auto &[values, stride] : dimensions)
    arguments.push_back(call("Dimension", Type::I64, {values.code(), stride}));
  return call("areNested", Type::Bool, std::move(arguments));
}

} // namespace looplift::analysis
