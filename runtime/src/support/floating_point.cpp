#include "support/floating_point.h"

#include "looplift/device/flushing.h"

namespace looplift {

bool flushesResults() { return (flushingModes() & flushToZero) != 0; }
bool flushesOperands() { return (flushingModes() & denormalsAreZero) != 0; }

} // namespace looplift
