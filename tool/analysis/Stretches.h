// Speeds up an inspector's inner loops, by leaving to their ends what is linear, and by taking each
// as one stretch of its counter.
//   for (e = start[r]; e < start[r + 1]; e++) seen = hull(seen, 8 * col[e]);
// needs only the least and the greatest of col[start[r]] to col[start[r + 1] - 1]. Where one
// stretch begins as the last ended, the two are looked over together.
#pragma once

#include "ir/Stmt.h"

namespace looplift::analysis {

void joinStretches(ir::Body &body);

} // namespace looplift::analysis
