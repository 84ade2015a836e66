#include "support/windows.h"

#include <cstring>
#include <utility>

looplift_window looplift_windows[2][looplift_window_count];

namespace looplift {
namespace {

bool anyWindowIsOpen = false;

} // namespace

void openWindow(looplift_window &window, Span clear) {
  window = {clear.begin, clear.end};
  anyWindowIsOpen = true;
}

void closeWindows() {
  if (std::exchange(anyWindowIsOpen, false))
    std::memset(looplift_windows, 0, sizeof looplift_windows);
}

} // namespace looplift
