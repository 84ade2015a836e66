// A set of integers, as code in the runtime's interval arithmetic that a launch evaluates.
//   now[p] - before[p], for bytes      Range(0, 255) - Range(0, 255), which is not 0
// An interval is no number: two that are spelled alike stand for values that may differ. So it is
// no ir::Expr either, and its code consists of calls, which nothing simplifies.
#pragma once

#include "ir/Expr.h"

#include <cstdint>
#include <string>
#include <vector>

namespace looplift::analysis {

/// Each operation holds all that the operation on numbers can give. All numbers are I64.
class Interval {
public:
  /// Every number.
  Interval();
  static Interval only(ir::Expr number);
  static Interval between(ir::Expr first, ir::Expr last);
  /// All that a type of 32 bits or fewer holds.
  static Interval ofType(ir::Type type);
  /// A new variable of the launch code, which holds a Range.
  static Interval variable(std::string name);
  /// The least and the greatest of `count` cells from an address, which a survey looks up.
  static Interval ofCells(ir::Type type, ir::Expr address, ir::Expr count);
  /// The values of a counter that goes by `step` from a start to short of a limit.
  static Interval sweep(const Interval &start, const Interval &limit, std::int64_t step);

  /// For printing, and for a survey's assignments to a variable().
  [[nodiscard]] ir::Expr code() const { return spelling; }

  friend Interval operator+(const Interval &a, const Interval &b);
  friend Interval operator-(const Interval &a, const Interval &b);
  friend Interval operator*(const Interval &a, const Interval &b);
  /// For Min, Max, Divide, Remainder and ShiftRight.
  static Interval apply(ir::Op op, const Interval &a, const Interval &b);
  /// Any number, ANDed with one of these.
  [[nodiscard]] Interval asMask() const;
  /// Between the bits of a U64, read as signed, and its value.
  [[nodiscard]] Interval asUnsigned() const;
  [[nodiscard]] Interval asSigned() const;
  [[nodiscard]] Interval wrappedInto(ir::Type type) const;
  /// The bytes of cells that start at these offsets.
  [[nodiscard]] Interval bytes(std::int64_t width) const;

  [[nodiscard]] Interval hull(const Interval &other) const;
  [[nodiscard]] Interval overlap(const Interval &other) const;
  [[nodiscard]] Interval atLeast(ir::Expr floor) const;
  [[nodiscard]] Interval atMost(ir::Expr ceiling) const;
  [[nodiscard]] Interval without(ir::Expr number) const;

  // Numbers and conditions of the launch code.
  [[nodiscard]] ir::Expr size() const;
  [[nodiscard]] ir::Expr neverNegative() const;
  [[nodiscard]] ir::Expr neverZero() const;

private:
  explicit Interval(ir::Expr code, bool isNumber = false) : spelling(code), isNumber(isNumber) {}
  static Interval call(std::string function, std::vector<ir::Expr> arguments);

  ir::Expr spelling;
  /// The code is a plain number, which converts to a Range.
  bool isNumber = false;
};

/// One subscript of a flat array.
struct Dimension {
  Interval values;
  ir::Expr stride;
};

/// The condition that different subscripts name different bytes.
ir::Expr areNested(const std::vector<Dimension> &dimensions);

} // namespace looplift::analysis
