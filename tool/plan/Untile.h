// Undoes blocking for the cache, which only hinders a device.
//   for (jj...) for (ii...) for (j = jj; j < min(jj + b, n); j++) for (i = ii; ...)
//   for (j = 0; j < n; j++) for (i = 0; i < n; i++)
// The iterations are the same, in another order.
#pragma once

#include "plan/Division.h"

#include <optional>

namespace looplift::plan {

struct Untiled {
  Part part;
  /// The counters of the loops whose order has changed, which must prove independent.
  ir::ExprSet reordered;
};

/// Nothing, unless the part's outermost loop only places tiles that adjoin.
std::optional<Untiled> untile(const Part &part);

} // namespace looplift::plan
