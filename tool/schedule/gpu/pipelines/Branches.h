// Takes the branches out of code that may run on any values, so that a thread's cells overlap.
//   if (wet) v = a > 0 ? u(-1) : u(1);
//   t1 = u(-1);  t2 = u(1);  t3 = a > 0 ? t1 : t2;  v = wet ? t3 : v;
#pragma once

#include "ir/Walk.h"

namespace looplift::gpu {

/// The body has only Ifs, and Declares and Assigns of variables. Those in `assigned` may have a
/// value before it.
ir::Body withoutBranches(const ir::Body &body, const ir::ExprSet &assigned);

} // namespace looplift::gpu
