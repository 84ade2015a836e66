// A set of integers, as code in the runtime's interval arithmetic that a launch evaluates.
//   now[p] - before[p], for bytes      Range(0, 255) - Range(0, 255), which is not 0
// An interval is no number: two that are spelled alike stand for values that may differ. So it has
// a class of its own, and its code has a type that no arithmetic takes and nothing simplifies.
#pragma once

#include "ir/Polynomial.h"

#include <set>

namespace looplift::ir {

enum class IntervalOp : std::uint8_t {
#define INTERVAL_OP(Enumerator, Name) Enumerator,
#include "ir/Intervals.def"
};

std::string_view nameOf(IntervalOp op);
/// Empty unless its operation is Op::Interval.
std::optional<IntervalOp> intervalOpOf(Expr code);

/// Each operation holds all that the operation on numbers can give. All numbers are I64.
class Interval {
public:
  /// Every number.
  Interval();
  static Interval none();
  static Interval only(Expr number);
  static Interval between(Expr first, Expr last);
  /// All that a type of 32 bits or fewer holds.
  static Interval ofType(Type type);
  /// A new variable of the launch code, which an inspector widens.
  static Interval variable(std::string name);
  /// The least and the greatest of `count` cells from a Load on, which an inspector looks up.
  static Interval ofCells(Expr first, Expr count);
  /// The values of a counter that goes by `step` from a start to short of a limit.
  static Interval sweep(const Interval &start, const Interval &limit, std::int64_t step);

  [[nodiscard]] Expr code() const { return spelling; }
  auto operator<=>(const Interval &) const = default;

  friend Interval operator+(const Interval &a, const Interval &b);
  friend Interval operator-(const Interval &a, const Interval &b);
  friend Interval operator*(const Interval &a, const Interval &b);
  /// For Min, Max, Divide, Remainder and ShiftRight.
  static Interval apply(Op op, const Interval &a, const Interval &b);
  /// Any number, ANDed with one of these.
  [[nodiscard]] Interval asMask() const;
  /// Between the bits of a U64, read as signed, and its value.
  [[nodiscard]] Interval asUnsigned() const;
  [[nodiscard]] Interval asSigned() const;
  [[nodiscard]] Interval wrappedInto(Type type) const;
  /// The bytes of cells that start at these offsets.
  [[nodiscard]] Interval bytes(std::int64_t width) const;

  [[nodiscard]] Interval hull(const Interval &other) const;
  [[nodiscard]] Interval overlap(const Interval &other) const;
  [[nodiscard]] Interval atLeast(Expr floor) const;
  [[nodiscard]] Interval atMost(Expr ceiling) const;
  [[nodiscard]] Interval without(Expr number) const;
  /// Empty where the condition fails.
  [[nodiscard]] Interval onlyIf(Expr condition) const;

  // Numbers and conditions of the launch code.
  [[nodiscard]] Expr size() const;
  /// -1 if it is empty.
  [[nodiscard]] Expr last() const;
  [[nodiscard]] Expr neverNegative() const;
  [[nodiscard]] Expr neverZero() const;

private:
  explicit Interval(Expr code) : spelling(code) {}
  static Interval of(IntervalOp op, std::vector<Expr> operands);
  /// The code is a plain number, which converts to a Range.
  [[nodiscard]] bool isNumber() const { return spelling->type != Type::Range; }

  Expr spelling;
};

// Lists in the launch code, each with an entry for a subscript or a loop.
Expr boxOf(const std::vector<Interval> &ranges);
Expr stridesOf(const std::vector<Polynomial> &strides);
Expr offsetsOf(const std::set<std::vector<std::int64_t>> &offsets);

/// The points of the box, as an F64.
Expr volumeOf(const std::vector<Interval> &box);
Expr hasCells(const std::vector<Interval> &box);
/// The condition that different subscripts in the box name different places.
Expr areNested(const std::vector<Interval> &box, const std::vector<Polynomial> &strides);

} // namespace looplift::ir
