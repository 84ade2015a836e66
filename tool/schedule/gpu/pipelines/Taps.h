// Rewrites a thread's code so that each of its cells shows how far it is from the thread's own.
//   im = i - 1; for (m = 0; m < 2; m++) s += u[im][j + m];
//   s += u[i - 1][j]; s += u[i - 1][j + 1];
#pragma once

#include "ir/Walk.h"

namespace looplift::gpu {

/// False unless that leaves only branches and assignments, and no more operations than that.
bool unrollTaps(ir::Body &body, int mostOperations);

/// Replaces the variables in subscripts by their values, but for those that are `kept`.
void writeOutSubscripts(ir::Body &body, const ir::ExprSet &kept);

} // namespace looplift::gpu
