// Names an instruction by its line in the user's source, through binutils' addr2line.
#ifndef LOOPLIFT_AUDIT_PLACES_H
#define LOOPLIFT_AUDIT_PLACES_H

#include <string>

namespace looplift::audit {

/// Of a return address: "grid.h:12, from heat.c:54" where the one was inlined into the other.
std::string placeOf(const void *code);
/// The same for one that is on this thread's stack, followed by a few of its callers.
std::string placeAndCallersOf(const void *code);

} // namespace looplift::audit

#endif
