// What the text of a site works out for itself, so that a brief run need not call the runtime.
//   for (d = 0; d < this->n; d++) r[d] = a[d] - b[d];      4L * LOOPLIFT_LOAD(int, ...) operations
#pragma once

#include "plan/Sites.h"

#include <optional>
#include <string>

namespace looplift::codegen {

/// A count of the site's operations, in C, that is safe to evaluate in front of it. Empty if there
/// is none, or if the site is never brief.
std::optional<std::string> writeInlineWork(const plan::Site &site);

/// Whether it guards a host loop that may be left early, such as a search. Fetching all that the
/// loop could reach might cost far more than the loop, so its function only tells if anything is
/// stale.
bool guardsLazily(const plan::Site &site);

} // namespace looplift::codegen
