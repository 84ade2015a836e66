// The runtime's own kernels for ordered sums. Both back ends build them from sum_kernels.h.
#ifndef LOOPLIFT_BACKEND_SUMS_H
#define LOOPLIFT_BACKEND_SUMS_H

#include "looplift/device/terms.h"

namespace looplift::backend {

/// One sum's part in the last pass.
struct WalkJob {
  sums::Memory memory;
  sums::Outcome *outcome;
  /// Null, or where to leave the sum before each tile.
  double *trace;
  int tiles;
  int tileLength;
  sums::Kind kind;
  /// The walk may stop early, and leave the rest to the host.
  bool mayStop;
  /// Its windows get plans first.
  bool hasWindows;
};

struct WalkJobs {
  static constexpr int capacity = 8;
  WalkJob jobs[capacity];
  int count;
};

constexpr int clearedEach = 8;

struct SumKernels {
  /// Of every block.
  int threads;
  /// Terms of a segment.
  int lanes;
  /// Of a window's plan, at most.
  int windowSteps;
  /// The shared memory that `describe` and `walk` take.
  unsigned describeBytes;
  unsigned walkBytes;
  /// A thread for each `clearedEach` terms: leaves them ones that change nothing.
  void (*clear)(sums::Memory, sums::Kind);
  /// By kind. A block for each tile of stored terms.
  void (*describe[3])(sums::Memory, sums::Zones);
  /// For each job in turn, a block for each window of the longest.
  void (*planWindows)(WalkJobs);
  /// A block for each job.
  void (*walk)(WalkJobs);
  /// Null, or one thread that does the work of both more quickly, from stored terms.
  void (*addPlainly)(WalkJob);
};

const SumKernels &sumKernels();

/// Calls `visit` with a value of the sum's type and one of its terms'.
template <class Visit> __host__ __device__ void withTypes(sums::Kind kind, Visit visit) {
  switch (kind) {
  case sums::Kind::Double:
    return visit(0.0, 0.0);
  case sums::Kind::Float:
    return visit(0.0F, 0.0F);
  case sums::Kind::FloatOfDoubles:
    return visit(0.0F, 0.0);
  }
}

} // namespace looplift::backend

#endif
