// The kernels of sums.h.
#ifndef LOOPLIFT_BACKEND_SUM_KERNELS_H
#define LOOPLIFT_BACKEND_SUM_KERNELS_H

#include "backend/sum_walk.h"

namespace looplift::backend {

__global__ static void __launch_bounds__(teamThreads)
    walkSums(const __grid_constant__ WalkJobs all) {
  const WalkJob &job = all.jobs[awaitEarlierKernels(blockIdx.x)];
  withTypes(job.kind, [&](auto sum, auto term) { Walk<decltype(sum), decltype(term)>(job).run(); });
}

__global__ static void __launch_bounds__(teamThreads)
    planWindows(const __grid_constant__ WalkJobs all) {
  const auto block = static_cast<int>(awaitEarlierKernels(blockIdx.x));
  const WalkJob &job = all.jobs[block % all.count];
  const int window = block / all.count;
  if (job.hasWindows && window * teamThreads < job.tiles)
    withTypes(job.kind,
              [&](auto sum, auto term) { planWindow<decltype(sum), decltype(term)>(job, window); });
}

template <class Sum, class Term>
__global__ void __launch_bounds__(teamThreads, residentSumTiles)
    describeTerms(const __grid_constant__ sums::Memory memory,
                  const __grid_constant__ sums::Zones zones) {
  constexpr int leaf = sums::longestLeaf<Term>;
  const unsigned tile = awaitEarlierKernels(blockInOrder());
  TileTerms<Sum, Term, leaf> terms(memory, static_cast<int>(tile), 0);
  const std::int64_t first = (std::int64_t{tile} * leaf * teamThreads) + threadIdx.x;
  const auto count =
      static_cast<int>(least<std::int64_t>(memory.count - first, leaf * teamThreads));
  Term loaded[leaf];
  LOOPLIFT_UNROLL
  for (int cell = 0; cell < leaf; ++cell) // There is room for whole tiles.
    loaded[cell] = static_cast<const Term *>(memory.terms)[first + (cell * teamThreads)];
  LOOPLIFT_UNROLL
  for (int cell = 0; cell < leaf; ++cell) {
    if (cell * teamThreads < count)
      terms.put(loaded[cell]);
    terms.endCell(cell);
  }
  if (const unsigned binade = zones.all[zones.find(&sums::Zone::firstTile, tile)].binade)
    terms.finishAssuming(binade);
  else
    terms.finish(true);
}

__global__ static void clearTerms(sums::Memory memory, sums::Kind kind) {
  const std::int64_t first =
      (std::int64_t{awaitEarlierKernels(blockIdx.x)} * clearedEach * teamThreads) + threadIdx.x;
  withTypes(kind, [&](auto /*sum*/, auto term) {
    using Term = decltype(term);
    LOOPLIFT_UNROLL
    for (int cell = 0; cell < clearedEach; ++cell) // There is room for whole tiles.
      static_cast<Term *>(memory.terms)[first + (cell * teamThreads)] = sums::noTerm<Term>;
  });
}

static SumKernels makeSumKernels(void (*addPlainly)(WalkJob)) {
  return {
      teamThreads,
      warpLanes,
      mostWindowSteps,
      Walk<double, double>::shelfBytes,
      Walk<double, double>::sharedBytes,
      clearTerms,
      {describeTerms<double, double>, describeTerms<float, float>, describeTerms<float, double>},
      planWindows,
      walkSums,
      addPlainly};
}

} // namespace looplift::backend

#endif
