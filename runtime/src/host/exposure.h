// The memory that unseen code has been given, and may use in any later call.
//   lib_attach(h, probe); ... lib_step(h);       // `probe` returns to the host; the fields stay
#ifndef LOOPLIFT_HOST_EXPOSURE_H
#define LOOPLIFT_HOST_EXPOSURE_H

#include "support/byte_set.h"

namespace looplift {

bool anyExposed();
bool isExposed(Span span);
/// The bytes' object has ended.
void endExposure(Span span);

} // namespace looplift

#endif
