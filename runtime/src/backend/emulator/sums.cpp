// The GPU's kernels for ordered sums, and a plain loop that stands in for them where speed matters.
#include "backend/sum_kernels.h"

namespace looplift::backend {
namespace {

void addPlainly(WalkJob job) {
  withTypes(job.kind, [&](auto sum, auto term) {
    sum = job.memory.first<decltype(sum)>();
    for (std::int64_t rank = 0; rank < job.memory.count; ++rank)
      sum = sums::plus(sum, static_cast<const decltype(term) *>(job.memory.terms)[rank]);
    report(job, sum, job.tiles);
  });
}

} // namespace

const SumKernels &sumKernels() {
  static const SumKernels kernels = makeSumKernels(addPlainly);
  return kernels;
}

} // namespace looplift::backend
