// Runs all the waves of a wavefront in one launch, with a barrier of the whole grid between them.
//
//   runWaves(launch, boxes, count, sweep<int>, sweep<long>, a);
//
//   template <class Index> __global__ void sweep(BoxTable<Index, 1> boxes, Waves waves, ...) {
//     for (long wave = waves.first; waves.begins(wave); ++wave)
//       ...
//
// Where the device cannot hold all the blocks at once, each wave gets a launch. Such waves are long
// enough to pay for it.
#ifndef LOOPLIFT_WAVES_H
#define LOOPLIFT_WAVES_H

#include "looplift/templates/boxes.h"

#if defined(__CUDACC__) && !defined(LOOPLIFT_EMULATE)
#include <cooperative_groups.h>
#endif

namespace looplift {

/// Those of one launch.
struct Waves {
  std::int64_t first;
  std::int64_t limit;

  /// Every thread calls it for each wave. Waits until all have ended the wave before.
  [[nodiscard]] __device__ __forceinline__ bool begins(std::int64_t wave) const {
#ifdef __CUDA_ARCH__
    if (first < wave && wave < limit)
      cooperative_groups::this_grid().sync();
#endif
    return wave < limit;
  }
};

namespace detail {

template <class Kernel, class... Arguments>
void runWavesOf(Launch &launch, Kernel kernel, const Boxes<1, smallBlockBits> &boxes,
                std::int64_t count, const Arguments &...arguments) {
  Grid grid = boxes.grid();
  grid.cooperates = launch.holdsAtOnce(reinterpret_cast<const void *>(kernel), grid);
  const std::int64_t each = grid.cooperates ? count : 1;
  for (std::int64_t wave = 0; wave < count; wave += each)
    launch.run(kernel, grid, boxes, Waves{wave, wave + each}, arguments...);
}

} // namespace detail

template <class Narrow, class Wide, class... Arguments>
void runWaves(Launch &launch, Boxes<1, smallBlockBits> &boxes, std::int64_t count,
              Narrow narrowKernel, Wide wideKernel, const Arguments &...arguments) {
  while (boxes.nextBatch())
    if (boxes.narrow(launch))
      detail::runWavesOf(launch, narrowKernel, boxes, count, arguments...);
    else
      detail::runWavesOf(launch, wideKernel, boxes, count, arguments...);
}

} // namespace looplift

#endif
