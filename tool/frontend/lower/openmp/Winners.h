// An extremum in lowered OpenMP code, and what takes its value along with it.
//   if (x[i] < least) { least = x[i]; at = i; }
// Knows nothing of Clang.
#pragma once

#include "ir/Walk.h"

namespace looplift::frontend::lower {

struct Winner {
  const ir::Stmt *choice;
  ir::Expr extremum;
  ir::Expr candidate;
  /// Min or Max.
  ir::Op op;
  /// Of equal candidates the first wins.
  bool keepsFirst;
  /// With their values.
  ir::ExprMap companions;
};

/// The body has no other use for their extrema and companions.
std::vector<Winner> winnersIn(const ir::Body &body);

/// Whether the first variable is such an extremum, which keeps the first of equals, and the others
/// are all its companions.
bool leavesExtremum(const ir::Body &body, ir::Op op, const std::vector<ir::Expr> &variables);

} // namespace looplift::frontend::lower
