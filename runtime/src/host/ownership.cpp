#include "host/ownership.h"

#include "host/process.h"
#include "memory/sharing.h"
#include "support/probe.h"

namespace looplift {

void followOwnership() {
  // In a forked child, a thread that no longer exists may hold the dynamic linker's lock.
  if (deviceIsGone() || !blocksHaveSizes())
    return;
  static std::uint64_t objectsSeen = 0;
  if (const std::uint64_t count = objectsLoaded(); std::exchange(objectsSeen, count) == count)
    return;
  std::vector<Hook> hooks = mappingHooks();
  std::ranges::copy(allocatorHooks(), std::back_inserter(hooks));
  const Hooked hooked = installHooks(hooks);
  if (!hooked.complete)
    shareAll();
  if (hooked.anyNew)
    Sharing::noteMapping();
  // Before the device starts, the answer leaves out the mappings of its driver.
  const Mappings &mappings = instance<Sharing>().mappings();
  trustHeapFrom(hooked.complete ? mappings.heapBegin : allMemory.end);
}

} // namespace looplift
