// What the text of a site works out for itself, so that a brief run need not call the runtime.
//   for (d = 0; d < this->n; d++) r[d] = a[d] - b[d];      4L * LOOPLIFT_LOAD(int, ...) operations
#pragma once

#include "sites/Site.h"

namespace looplift::codegen {

/// A count of the site's operations, in C. Empty if it has none that is safe in front of it.
std::optional<std::string> writeInlineWork(const sites::Site &site);

} // namespace looplift::codegen
