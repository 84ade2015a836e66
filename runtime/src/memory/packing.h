// Lays the rows of a ragged array end to end, where a dense box would be mostly empty.
//   neighbours[i] = malloc(degree[i] * sizeof(int));
// Only a site's general kernel can index such a mirror, so an array that is merely used in part
// stays dense: its box is no larger than the array.
#ifndef LOOPLIFT_MEMORY_PACKING_H
#define LOOPLIFT_MEMORY_PACKING_H

#include "memory/layout.h"

namespace looplift {

/// The layout must be dense. True if it is packed now.
bool packIfRagged(Layout &layout);

} // namespace looplift

#endif
