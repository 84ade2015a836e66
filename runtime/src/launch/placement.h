// Gives a view a place in a mirror: one that holds it already, one grown to hold it, or a new one.
//   smooth(a); clear_plane(a[3]); scale(&a[0][0][0], n * n * n);       // all use one mirror
// Mirrors that a grown one takes in are copied on the device. Their views lose their places.
#ifndef LOOPLIFT_LAUNCH_PLACEMENT_H
#define LOOPLIFT_LAUNCH_PLACEMENT_H

#include "launch/view.h"

namespace looplift {

/// Null, or the reason why there is no place. The view's footprint must not be empty.
const char *place(View &view, const char *name);

} // namespace looplift

#endif
