#include "ir/Interval.h"

#include "ir/Arena.h"

#include <array>

namespace looplift::ir {
namespace {

Expr make(IntervalOp op, Type type, std::vector<Expr> operands) {
  return Arena::current().intern({.op = Op::Interval,
                                  .type = type,
                                  .operands = std::move(operands),
                                  .integer = static_cast<std::int64_t>(op)});
}

} // namespace

std::string_view nameOf(IntervalOp op) {
  static constexpr std::array names{
#define INTERVAL_OP(Enumerator, Name) std::string_view(Name),
#include "ir/Intervals.def"
  };
  return names.at(static_cast<std::size_t>(op));
}

std::optional<IntervalOp> intervalOpOf(Expr code) {
  return code->op == Op::Interval ? std::optional(IntervalOp(code->integer)) : std::nullopt;
}

Interval::Interval() : spelling(make(IntervalOp::Anything, Type::Range, {})) {}

Interval Interval::of(IntervalOp op, std::vector<Expr> operands) {
  return Interval(make(op, Type::Range, std::move(operands)));
}

Interval Interval::none() { return of(IntervalOp::Between, {}); }

Interval Interval::only(Expr number) { return Interval(number); }

Interval Interval::between(Expr first, Expr last) { return of(IntervalOp::Between, {first, last}); }

Interval Interval::ofType(Type type) {
  const std::int64_t count = std::int64_t{1} << (type == Type::Bool ? 1 : 8 * sizeOf(type));
  const std::int64_t lowest = isSigned(type) ? -count / 2 : 0;
  return between(constant(lowest), constant(lowest + count - 1));
}

Interval Interval::variable(std::string name) {
  return Interval(ir::variable(std::move(name), Type::Range));
}

Interval Interval::ofCells(Expr first, Expr count) {
  return of(IntervalOp::OfCells, {first, count});
}

Interval Interval::sweep(const Interval &start, const Interval &limit, std::int64_t step) {
  return step == 1 ? of(IntervalOp::Sweep, {start.spelling, limit.spelling})
                   : of(IntervalOp::Sweep, {start.spelling, limit.spelling, constant(step)});
}

Interval operator+(const Interval &a, const Interval &b) {
  if (a.isNumber() && b.isNumber())
    return Interval::only(binary(Op::Add, a.spelling, b.spelling));
  if (a.spelling == constant(0) || b.spelling == constant(0))
    return a.isNumber() ? b : a;
  return Interval::of(IntervalOp::Plus, {a.spelling, b.spelling});
}

Interval operator-(const Interval &a, const Interval &b) {
  if (a.isNumber() && b.isNumber())
    return Interval::only(binary(Op::Subtract, a.spelling, b.spelling));
  return Interval::of(IntervalOp::Minus, {a.spelling, b.spelling});
}

Interval operator*(const Interval &a, const Interval &b) {
  if (a.isNumber() && b.isNumber())
    return Interval::only(binary(Op::Multiply, a.spelling, b.spelling));
  if (a.spelling == constant(1) || b.spelling == constant(1))
    return a.isNumber() ? b : a;
  return Interval::of(IntervalOp::Times, {a.spelling, b.spelling});
}

Interval Interval::apply(Op op, const Interval &a, const Interval &b) {
  static const std::map<Op, IntervalOp> operations{{Op::Min, IntervalOp::Least},
                                                   {Op::Max, IntervalOp::Greatest},
                                                   {Op::Divide, IntervalOp::Quotient},
                                                   {Op::Remainder, IntervalOp::Remainder},
                                                   {Op::ShiftRight, IntervalOp::ShiftRight}};
  // There are least() and greatest() of two numbers as well, which give a number.
  const Interval first = a.isNumber() && b.isNumber() ? between(a.spelling, a.spelling) : a;
  return of(operations.at(op), {first.spelling, b.spelling});
}

Interval Interval::asMask() const { return of(IntervalOp::Masked, {spelling}); }

Interval Interval::asUnsigned() const { return of(IntervalOp::AsUnsigned, {spelling}); }

Interval Interval::asSigned() const { return of(IntervalOp::AsSigned, {spelling}); }

Interval Interval::wrappedInto(Type type) const {
  return of(IntervalOp::WrappedInto, {spelling, ofType(type).spelling});
}

Interval Interval::bytes(std::int64_t width) const {
  return width == 1 ? *this : of(IntervalOp::Bytes, {spelling, constant(width)});
}

Interval Interval::hull(const Interval &other) const {
  if (*this == none() || other == none())
    return *this == none() ? other : *this;
  return of(IntervalOp::Hull, {spelling, other.spelling});
}

Interval Interval::overlap(const Interval &other) const {
  return of(IntervalOp::Overlap, {spelling, other.spelling});
}

Interval Interval::atLeast(Expr floor) const { return of(IntervalOp::AtLeast, {spelling, floor}); }

Interval Interval::atMost(Expr ceiling) const {
  return of(IntervalOp::AtMost, {spelling, ceiling});
}

Interval Interval::without(Expr number) const {
  return of(IntervalOp::Without, {spelling, number});
}

Interval Interval::onlyIf(Expr condition) const {
  return condition == boolean(true) ? *this : of(IntervalOp::OnlyIf, {condition, spelling});
}

Expr Interval::size() const { return make(IntervalOp::Size, Type::I64, {spelling}); }

Expr Interval::last() const { return make(IntervalOp::Last, Type::I64, {spelling}); }

Expr Interval::neverNegative() const {
  return make(IntervalOp::NeverNegative, Type::Bool, {spelling});
}

Expr Interval::neverZero() const { return make(IntervalOp::NeverZero, Type::Bool, {spelling}); }

Expr boxOf(const std::vector<Interval> &ranges) {
  std::vector<Expr> codes;
  for (const Interval &range : ranges)
    codes.push_back(range.code());
  return make(IntervalOp::Box, Type::Range, std::move(codes));
}

Expr stridesOf(const std::vector<Polynomial> &strides) {
  std::vector<Expr> codes;
  for (const Polynomial &stride : strides)
    codes.push_back(stride.toExpr());
  return make(IntervalOp::Strides, Type::Range, std::move(codes));
}

Expr offsetsOf(const std::set<std::vector<std::int64_t>> &offsets) {
  std::vector<Expr> codes;
  for (const std::vector<std::int64_t> &offset : offsets) {
    std::vector<Expr> steps;
    for (const std::int64_t step : offset)
      steps.push_back(constant(step));
    codes.push_back(make(IntervalOp::Offset, Type::Range, std::move(steps)));
  }
  return make(IntervalOp::Offsets, Type::Range, std::move(codes));
}

Expr volumeOf(const std::vector<Interval> &box) {
  return box.empty() ? real(Type::F64, 1) : make(IntervalOp::Volume, Type::F64, {boxOf(box)});
}

Expr hasCells(const std::vector<Interval> &box) {
  return box.empty() ? boolean(true) : make(IntervalOp::HasCells, Type::Bool, {boxOf(box)});
}

Expr areNested(const std::vector<Interval> &box, const std::vector<Polynomial> &strides) {
  return make(IntervalOp::AreNested, Type::Bool, {boxOf(box), stridesOf(strides)});
}

} // namespace looplift::ir
