#ifndef LOOPLIFT_SUPPORT_CLOCK_H
#define LOOPLIFT_SUPPORT_CLOCK_H

#include <chrono>

namespace looplift {

/// Seconds.
inline double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

} // namespace looplift

#endif
