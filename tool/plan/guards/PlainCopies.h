// Lets a guarded host loop run at its plain speed while nothing is resident, by writing it twice.
//   if (!looplift_resident) { while (p) { ... } } else { while (p) { ... LOOPLIFT_READ(p->x) ... }
//   }
// Only for a loop in which nothing can become resident, and whose text means the same a second
// time.
#pragma once

#include "plan/guards/Reachability.h"

namespace looplift::plan {

/// Adds a PlainCopy round the outermost such loops. `guards` holds those of every function.
void addPlainCopies(const Context &context, const Reachability &reachability, Guards &guards);

} // namespace looplift::plan
