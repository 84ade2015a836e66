// What the launch code may use wherever the sizes and the device allow: kernels with 32-bit
// indices, and from sm_90 on, a kernel that starts while the one before it ends.
#include "transform/Pass.h"

namespace looplift::gpu {

using transform::Context;
using transform::Outcome;

Outcome narrowIndices(ir::SiteIR site, Context & /*context*/) {
  site.narrowIndices = true;
  return site;
}

Outcome overlapKernels(ir::SiteIR site, Context & /*context*/) {
  site.overlapsKernels = true;
  return site;
}

} // namespace looplift::gpu
