// The user's compiler may work out a call to libm that the launch code makes, and round otherwise.
//   pow(x, p)       gcc multiplies if it finds that p is 2
//   sinh(beta)      gcc rounds correctly if it finds beta's value, and glibc may not
// Only the compiler knows what it found. So a launch assumes that it makes no difference.
#pragma once

#include "plan/Division.h"
#include "plan/Options.h"

namespace looplift::plan {

void assumeFoldingAgrees(Division &division, Arithmetic arithmetic);

} // namespace looplift::plan
