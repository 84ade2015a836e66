// Takes a loop inside a thread apart, into operands that any thread can evaluate and the step that
// the thread itself must take with them, in order.
//   for (k...) c[i][j] += alpha * a[i][k] * b[k][j];
//   operands: alpha * a[i][k], b[k][j]        step: c_own += a_staged * b_staged
// An operand is evaluated in every iteration of the source, and reads only arrays that the kernel
// does not write. So evaluating it early, or in another thread, gives the same bits.
#pragma once

#include "analysis/Accesses.h"
#include "ir/site/Variants.h"

namespace looplift::gpu {

struct Operand : ir::Staging::Operand {
  /// The counters that it depends on, and the accesses that it makes.
  ir::ExprSet counters;
  std::vector<const analysis::Access *> accesses;
};

struct SplitLoop {
  std::vector<Operand> operands;
  /// Has no loops. Its loads and stores are the same in every iteration.
  ir::Body step;
  /// Those of them that every iteration makes.
  std::vector<ir::Expr> cells;
};

/// What an operand may depend on.
struct OperandRule {
  /// It uses the counters of at most one of these sets, and always the loop's.
  std::vector<ir::ExprSet> counters;
  std::set<ir::Array> changing;
  /// Variables whose values matter beyond one iteration.
  ir::ExprSet lasting;
};

/// The loop's statements are those that the accesses were found in, or copies of them.
std::optional<SplitLoop> splitLoop(const analysis::Accesses &accesses, const ir::Stmt &loop,
                                   const OperandRule &rule);

} // namespace looplift::gpu
