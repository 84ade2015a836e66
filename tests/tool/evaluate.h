// What integer expressions and intervals come to, worked out without the translator's algebra.
#pragma once

#include "ir/Interval.h"
#include "looplift/launch/range.h"

#include <map>
#include <optional>

namespace looplift::test {

/// Nothing where C leaves it undefined. A U64 is read as signed.
using Value = std::optional<std::int64_t>;

std::int64_t wrap(ir::Type type, std::int64_t value);
/// `type` is that of the operands.
Value operate(ir::Op op, ir::Type type, Value a, Value b = 0);

struct Machine {
  /// Of variables and loads.
  std::map<ir::Expr, std::int64_t> numbers;

  [[nodiscard]] Value valueOf(ir::Expr expr) const;
  [[nodiscard]] Range rangeOf(ir::Expr code) const;
  [[nodiscard]] Range rangeOf(const ir::Interval &interval) const {
    return rangeOf(interval.code());
  }
};

/// The ends of the type stand for no bound.
inline bool holds(Range range, std::int64_t value) {
  return (range.first <= value || range.first == anything().first) && value <= range.last;
}

} // namespace looplift::test
