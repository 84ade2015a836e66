// Says, in the user's names, why a loop's iterations cannot have threads.
//   for (i...) a[i] = a[i - 1];      'a[i]' may be read as 'a[i - 1]' for another value of 'i'
#pragma once

#include "analysis/Dependences.h"
#include "analysis/Privatisable.h"
#include "analysis/Scalars.h"

namespace looplift::analysis {

/// None if they can.
std::optional<ir::Refusal> findObstacle(const ir::Stmt &loop, const Scalars &scalars,
                                        const Dependences &dependences,
                                        const WorkArrays &workArrays);

} // namespace looplift::analysis
