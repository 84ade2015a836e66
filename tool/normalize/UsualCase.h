// Narrows a region that has been refused to the case for which its general code is nearly always
// run. The launch checks that it is that case.
#pragma once

#include "ir/Region.h"

namespace looplift::normalize {

/// An array has as many axes as it is given subscripts:
///   a[a.rank == 2 ? i * s0 + j * s1 : ...]      require a.rank == 2; a[i * s0 + j * s1]
/// A library's sum in SIMD lanes is long, and leaves fewer cells to its other loops than it takes
/// in one trip. Those become statements that the host can run after it.
/// False if nothing has changed.
bool assumeUsualCase(ir::Region &region);

} // namespace looplift::normalize
