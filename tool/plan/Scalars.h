// What a nest's scalars allow, and what becomes of those that are read after it.
//   for (i...) { t = a[i]; sum += t; b[i] = t - last; last = t; }
// `t` is each thread's own and `sum` is a reduction, but `last` keeps the loop serial.
#pragma once

#include "analysis/Reductions.h"
#include "ir/Liveness.h"
#include "plan/Division.h"
#include "plan/Options.h"

namespace looplift::plan {

/// Points into the part's body.
class Scalars {
public:
  Scalars(const Part &part, const Division &division, Arithmetic arithmetic);

  /// Why the loop cannot have threads, whatever its arrays allow.
  [[nodiscard]] std::optional<ir::Refusal> obstacleIn(const ir::Stmt &loop) const;

  /// The variables that are read after the nest, and how each gets its value.
  ir::ExprSet finals;
  std::vector<analysis::Result> results;

private:
  ir::Liveness liveness;
  ir::ExprSet reduced;
  /// Floating-point sums and products that must keep their order.
  std::map<ir::Expr, ir::Op> ordered;
};

} // namespace looplift::plan
