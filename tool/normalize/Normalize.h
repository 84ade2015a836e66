// Turns a lowered region into the form that the analyses read: counted loops, subscripts in terms
// of the counters, plain branches, and no dead code.
//   p = row; while (p != end) *p++ = 0;      for t in [0, (end - row) / 8) row[t] = 0
// The region means the same afterwards, as long as its Requires hold and arrays with different
// routes do not overlap; a launch checks both.
#pragma once

#include "ir/Region.h"

namespace looplift::normalize {

void normalize(ir::Region &region);
/// One of its steps. `live` are the variables read after the body.
void removeDeadCode(ir::Body &body, const std::set<ir::Expr> &live);
/// The body of a For for that value of its counter, with variables and labels of its own.
ir::Body iterationAt(const ir::Stmt &loop, ir::Expr counter);
/// The iterations of a For with a constant count of them, one after another.
ir::Body unrolled(const ir::Stmt &loop);

} // namespace looplift::normalize
