// Counts whatever may have undone the work of an earlier launch: bytes that have left a ledger, and
// mirrors that have moved or changed their form. While the count stands, an array that a site asks
// for as it did last time needs nothing. Needs the runtime's lock.
#ifndef LOOPLIFT_SUPPORT_DISTURBANCES_H
#define LOOPLIFT_SUPPORT_DISTURBANCES_H

#include <cstdint>

namespace looplift {

inline constinit std::uint64_t disturbances = 1;

} // namespace looplift

#endif
