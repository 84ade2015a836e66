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

} // namespace looplift::backend

#endif
