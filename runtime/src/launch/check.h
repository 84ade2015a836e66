// LOOPLIFT_CHECK: the device's results are kept aside while the host runs the same site, and the
// first cell that differs ends the program. The program goes on with the host's values, so an error
// is found where it is made. For the scalars that a site reduces into, see
// looplift/launch/scalars.h.
#ifndef LOOPLIFT_LAUNCH_CHECK_H
#define LOOPLIFT_LAUNCH_CHECK_H

#include "launch/arrays.h"

namespace looplift {

/// After the site's kernels. They are compared when the host says that it has run the site's text.
void keepForCheck(Site &site, const Arrays &arrays, bool reduces);

} // namespace looplift

#endif
