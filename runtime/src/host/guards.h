// What the host's own accesses do to the mirrors. Each thread remembers a few spans in which an
// access needs nothing, so that most guards take no lock.
// The runtime may itself run translated code, if the program has its own `malloc` or `operator
// new`. The calls of host.h that such code makes move nothing.
#ifndef LOOPLIFT_HOST_GUARDS_H
#define LOOPLIFT_HOST_GUARDS_H

#include "support/byte_set.h"

namespace looplift {

/// As looplift_read(). Returns a span round the bytes in which the host is current.
Span guardRead(Span span);
/// As looplift_write().
void guardWrite(Span span);

/// The bytes' object has ended: they are forgotten and not written back.
void releaseBytes(Span span);

/// As looplift_keep(), for bytes that have just been guarded.
void keepBytes(const ByteSet &set, bool isWritten);

// These need the runtime's lock.

/// As keepBytes(), for one receive whose end is known.
void beginReceiving(const ByteSet &set);
void endReceiving(const ByteSet &set);
/// Bytes that a library may be writing now, as after `MPI_Irecv`.
const ByteSet &bytesBeingReceived();

} // namespace looplift

#endif
