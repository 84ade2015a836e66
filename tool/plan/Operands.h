// Takes a loop inside a thread apart, into operands that any thread can evaluate and the step that
// the thread itself must take with them, in order.
//   for (k...) c[i][j] += alpha * a[i][k] * b[k][j];
//   operands: alpha * a[i][k], b[k][j]        step: c_own += a_staged * b_staged
// An operand is evaluated in every iteration of the source, and reads only arrays that the kernel
// does not write. So evaluating it early, or in another thread, gives the same bits.
#pragma once

#include "plan/Piece.h"

namespace looplift::plan {

struct Operand {
  /// What the step calls it.
  ir::Expr variable;
  /// Of the loop's temporaries that `value` needs.
  ir::Body definitions;
  ir::Expr value;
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
  std::set<analysis::Array> changing;
  /// Variables whose values matter beyond one iteration.
  ir::ExprSet lasting;
};

/// The loop's statements are the piece's own, or copies of them.
std::optional<SplitLoop> splitLoop(const Piece &piece, const ir::Stmt &loop,
                                   const OperandRule &rule);

/// The piece's first access with that load.
const analysis::Access &accessOf(const Piece &piece, ir::Expr load);
/// Visits each load and store of the statements.
void forEachCell(const ir::Body &body, llvm::function_ref<void(ir::Expr)> visit);

} // namespace looplift::plan
