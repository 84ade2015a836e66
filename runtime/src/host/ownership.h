// Hears of memory that changes hands, whether the program or one of its libraries does it.
//   free(scratch); other = malloc(n);       // often the same address, with new contents
// The linker sends the program's frees through the runtime, and hooks do so for all else.
#ifndef LOOPLIFT_HOST_OWNERSHIP_H
#define LOOPLIFT_HOST_OWNERSHIP_H

#include "memory/coherence.h"
#include "support/entry.h"
#include "support/hooks.h"

namespace looplift {

/// Hooks the libraries that have been loaded since the last call, which is quick if there are none.
/// Where a hook cannot be set, all memory counts as shared. Needs the runtime's lock.
void followOwnership();

/// Whether a hook has work to do. A thread outside every scope can only have come by memory through
/// a lock or the like, which left nothing resident. It may be one that the runtime waits for.
inline bool hookMatters() {
  return anythingResident() && looplift_scopes > 0 && !Entry::isInside();
}

std::vector<Hook> allocatorHooks();
/// False if the program has a `malloc` or a `free` of its own, and no way to learn a block's size.
/// The device is then left alone: its driver would call them, also on other threads.
bool blocksHaveSizes();
std::vector<Hook> mappingHooks();

} // namespace looplift

#endif
