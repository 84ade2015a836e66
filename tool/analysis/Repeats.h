// Speeds up an inspector whose loop finds the same in every iteration.
//   for (line...) for (l...) for (i...) seen = hull(seen, (1 << l) + i);
// needs only the last line. So does one that finds more in that line than in the others.
#pragma once

#include "ir/Walk.h"

namespace looplift::analysis {

/// `slots` are the intervals that it widens.
void skipRepeats(ir::Body &body, const ir::ExprSet &slots);

} // namespace looplift::analysis
