// Tells how far a block of the C library's reaches, from the size that glibc keeps in front of it.
//   field = malloc(n * sizeof *field);       // about 8 * n bytes, with no record kept of the call
// Other memory may look the same, so this is only good for a guess. Nothing here can fault.
#ifndef LOOPLIFT_SUPPORT_BLOCKS_H
#define LOOPLIFT_SUPPORT_BLOCKS_H

#include "support/byte_set.h"

namespace looplift {

/// Empty if no block seems to start there.
Span likelyBlockAt(Address start);

/// As much of `wanted` as can be read and adjoins `core`, with that.
Span readableRound(Span core, Span wanted);

} // namespace looplift

#endif
