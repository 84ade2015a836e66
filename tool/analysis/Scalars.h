// Which loops a nest's scalars keep serial.
//   for (i...) { t = a[i]; reduce sum += t; b[i] = t - last; last = t; }
// `t` is each thread's own and `sum` is reduced, but `last` passes from one iteration to the next.
#pragma once

#include "ir/Liveness.h"
#include "ir/Refusal.h"

namespace looplift::analysis {

/// Points into the body.
class Scalars {
public:
  explicit Scalars(const ir::Body &body) : body(body), liveness(body, {}) {}

  /// Why the loop cannot have threads, whatever its arrays allow.
  [[nodiscard]] std::optional<ir::Refusal> obstacleIn(const ir::Stmt &loop) const;

private:
  [[nodiscard]] ir::Refusal carried(ir::Expr storage, const ir::Stmt &loop) const;

  const ir::Body &body;
  ir::Liveness liveness;
};

} // namespace looplift::analysis
