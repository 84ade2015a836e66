// Judges an access of the host's by what the device holds. After its guard, none is a fault.
//   step(u); printf("%g", u[3]);       // a load of a byte that a kernel has changed
//   u[0] = 1; step(u);                 // a store that the device misses
//   rows[2] = spare;                   // a store to a table that the runtime has walked
#ifndef LOOPLIFT_AUDIT_HOST_ACCESSES_H
#define LOOPLIFT_AUDIT_HOST_ACCESSES_H

#include "access.h"

namespace looplift::audit {

/// Ends the program at a fault. Takes the runtime's lock if it must.
void checkHostAccess(const Access &access);

} // namespace looplift::audit

#endif
