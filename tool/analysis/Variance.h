// Which values change while a nest runs.
//   for (i = 0; i < n; i++) { t = a[i]; ... }      n is fixed, 2 * i is pure, and t only varies
#pragma once

#include "ir/Polynomial.h"
#include "ir/Walk.h"

namespace looplift::analysis {

class Variance {
public:
  explicit Variance(const ir::Body &body);

  /// Whether it may change while the nest runs.
  [[nodiscard]] bool varies(ir::Expr expr) const;
  [[nodiscard]] bool varies(const ir::Polynomial &polynomial) const;
  /// Whether it depends on nothing but counters and parameters.
  [[nodiscard]] bool isPure(ir::Expr expr) const;
  [[nodiscard]] bool isPure(const ir::Polynomial &polynomial) const;
  [[nodiscard]] bool isCounter(ir::Expr expr) const { return counters.contains(expr); }
  [[nodiscard]] bool isRectangular(const ir::Stmt &loop) const;
  [[nodiscard]] ir::Polynomial varyingPart(const ir::Polynomial &polynomial) const;
  /// The counter c, if the polynomial is a number times c plus an invariant.
  [[nodiscard]] ir::Expr soleCounter(const ir::Polynomial &polynomial) const;

private:
  ir::ExprSet assigned;
  ir::ExprSet counters;
};

/// Whether some atom mentions the variable.
bool uses(const ir::Polynomial &polynomial, ir::Expr variable);

} // namespace looplift::analysis
