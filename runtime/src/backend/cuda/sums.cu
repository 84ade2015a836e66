// A program that has no ordered sum does not link this file.
#include "backend/sum_kernels.h"

namespace looplift::backend {

const SumKernels &sumKernels() {
  static const SumKernels kernels = makeSumKernels(nullptr);
  return kernels;
}

} // namespace looplift::backend
