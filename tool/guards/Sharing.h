// Programs in which no guard can stand between some party and the arrays. Their host stays current:
// each site brings back what it changed, and nothing else takes a guard.
//   co_yield u[9];        the function's scope would stay open while its caller runs
#pragma once

#include "guards/Placement.h"

namespace looplift::guards {

/// The cause, if this is such a program. `lost` is a local that cannot be announced, or null.
std::optional<ir::CopyPoint> findSharing(const Analyses &analyses, const ir::HostVariable *lost);
Guards shareEverything(const Analyses &analyses, const ir::CopyPoint &cause);

} // namespace looplift::guards
