#include "host/ownership.h"

#include "host/process.h"
#include "memory/sharing.h"

namespace looplift {

void followOwnership() {
  static std::uint64_t objectsSeen = 0;
  if (const std::uint64_t count = objectsLoaded(); std::exchange(objectsSeen, count) == count)
    return;
  std::vector<Hook> hooks = mappingHooks();
  if (blocksHaveSizes())
    std::ranges::copy(allocatorHooks(), std::back_inserter(hooks));
  const Hooked hooked = installHooks(hooks);
  if (!hooked.complete || !blocksHaveSizes())
    shareAll();
  if (hooked.anyNew)
    Sharing::noteMapping();
  // Before the device starts, the answer leaves out the mappings of its driver.
  instance<Sharing>().mappings();
}

} // namespace looplift
