// What the guards of looplift/host/shapes.h share.
#ifndef LOOPLIFT_HOST_SHAPES_H
#define LOOPLIFT_HOST_SHAPES_H

#include "looplift/host/shapes.h"
#include "support/byte_set.h"

namespace looplift {

/// One guard for all the spans, which are fetched together.
void guardSet(const char *cause, bool writes, const ByteSet &set);
/// For a range that cannot be told.
void guardEverything(const char *cause, bool writes);

} // namespace looplift

#endif
