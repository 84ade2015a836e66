// Whether a site's results can depend on the side that runs it.
//   y[i] = tan(x[i]);                            CUDA's tan is not the host's
//   #pragma omp parallel for reduction(+ : s)    the device adds in another order
#pragma once

#include "ir/site/SiteIR.h"

namespace looplift::ir {

/// Whether it is a Reduce of floating-point numbers that does not keep the source's order.
bool isReordered(const Stmt &stmt);

/// Whether the device leaves the bits that the site's text would. Never under --fp=fast.
bool givesHostBits(const SiteIR &site);

} // namespace looplift::ir
