#include "launch/attempt.h"
#include "launch/reasons.h"
#include "looplift/launch/host_libm.h"

#include <algorithm>

namespace looplift {

void Launch::requireHostLibm(std::initializer_list<const char *> functions) {
  if (site.libmMatches || !open().isAlive())
    return;
  site.libmMatches = std::ranges::all_of(functions, hostLibmMatches);
  // Later runs read it without the lock, and then need no footprints.
  __atomic_store_n(&site.libmDiffers, !site.libmMatches, __ATOMIC_RELAXED);
  require(site.libmMatches, reason::otherLibm);
}

} // namespace looplift
