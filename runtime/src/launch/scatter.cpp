// Launch's members for ordered scatters. They stand apart so that other programs link no sort.
#include "launch/attempt.h"

namespace looplift {

Scatter<double, double> Launch::allocateScatter(std::int64_t slots) {
  if (slots <= 0)
    return {};
  char *cells = allocate(slots, sizeof(Address));
  char *values = allocate(slots, sizeof(double));
  char *workspace = values != nullptr ? allocate(1, backend::scatterWorkspace(slots)) : nullptr;
  if (workspace == nullptr)
    return {};
  backend::zero(cells, slots * sizeof(Address));
  return {reinterpret_cast<Address *>(cells), reinterpret_cast<double *>(values), slots, workspace};
}

void Launch::applyScatter(const Scatter<double, double> &additions, std::size_t cellSize,
                          std::size_t valueSize) {
  if (additions.slots == 0 || !attempt->isAlive())
    return;
  backend::scatter({additions.cells, additions.values, additions.slots,
                    static_cast<char *>(additions.workspace), cellSize, valueSize});
  backend::zero(reinterpret_cast<char *>(additions.cells), additions.slots * sizeof(Address));
}

} // namespace looplift
