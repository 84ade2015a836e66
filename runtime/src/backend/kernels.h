// The part of backend.h that the runtime's own kernels see. nvcc compiles it, as C++17.
#ifndef LOOPLIFT_BACKEND_KERNELS_H
#define LOOPLIFT_BACKEND_KERNELS_H

#include <cstddef>
#include <cstdint>

namespace looplift::backend {

struct Move {
  const char *from;
  char *to;
  std::size_t size;
};

/// Cell addresses, zero in unused slots, and what to add to each.
struct Additions {
  unsigned long *cells;
  double *values;
  std::int64_t slots;
  char *workspace;
  std::size_t cellSize;
  std::size_t valueSize;
};

std::size_t scatterWorkspace(std::int64_t slots);
/// Makes the additions to each cell in slot order.
void scatter(const Additions &additions);

} // namespace looplift::backend

#endif
