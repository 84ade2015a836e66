// An extremum that each thread leaves in its own cell of an array, for a loop after the region.
//   { _Pragma("omp for") for (...) if (x[i] < m) { m = x[i]; at = i; }  least[me] = m; ats[me] =
//   at; } for (t = 1; t < threads; t++) if (least[t] < least[0]) { least[0] = least[t]; ats[0] =
//   ats[t]; }
// That loop finds the same if one thread has done all iterations, and the others none.
#pragma once

#include "frontend/lower/facts/Site.h"
#include "ir/Expr.h"

namespace looplift::frontend::lower {

struct Gathering {
  /// Min or Max.
  ir::Op op;
  /// The thread's own extremum, and then what goes with it.
  std::vector<const clang::ValueDecl *> variables;
};

/// For the site of an `omp for`. Nothing else uses what that leaves in the variables.
std::optional<Gathering> gatheringAfter(const Site &site);

} // namespace looplift::frontend::lower
