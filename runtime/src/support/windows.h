// The windows of host.h, through which guards in the user's text skip the runtime. They are read
// with no lock, so only a program in which one thread launches may open them, and only that thread.
// Both functions need the runtime's lock.
#ifndef LOOPLIFT_SUPPORT_WINDOWS_H
#define LOOPLIFT_SUPPORT_WINDOWS_H

#include "looplift/host/host.h"
#include "support/byte_set.h"

namespace looplift {

void openWindow(looplift_window &window, Span clear);
void closeWindows();

} // namespace looplift

#endif
