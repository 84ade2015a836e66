// An extremum that takes a NaN and starts again after it, which no tree of comparisons can follow.
//   peak = peak > x ? peak : x;
// The kernel finds the plain extremum and keeps every x. Only if one was a NaN does a single thread
// go through them in source order.
#ifndef LOOPLIFT_REPLAY_H
#define LOOPLIFT_REPLAY_H

#include "looplift/device/arithmetic.h"
#include "looplift/launch/launch.h"

namespace looplift {

namespace detail {

template <class T> struct Replayed {
  T value = 0;
  bool found = false;

  __host__ __device__ static Replayed merge(const Replayed &a, const Replayed &b) {
    return a.found ? a : b;
  }
};

template <class T>
__global__ void replay(In<T> candidates, std::int64_t count, T kept, bool greatest,
                       bool tiesReplace, Results<Replayed<T>> results) {
  for (std::int64_t at = awaitEarlierKernels(std::int64_t{0}); at < count && threadIdx.x == 0;
       ++at) {
    const T next = candidates[at];
    const bool stays = (greatest ? kept > next : kept < next) || (!tiesReplace && kept == next);
    kept = stays ? kept : next;
  }
  combine(results, Replayed<T>{kept, threadIdx.x == 0});
}

} // namespace detail

template <class T> class Replay {
public:
  /// Before the launch is bound.
  Replay(Launch &launch, Cells<T> candidates, std::int64_t count)
      : candidates(candidates), count(count), results(launch.results<detail::Replayed<T>>(1)) {}

  T run(Launch &launch, T initial, bool greatest, bool tiesReplace) const {
    launch.run(detail::replay<T>, {{1}, {32}}, candidates, count, initial, greatest, tiesReplace,
               results);
    return launch.fetch(results).value;
  }

private:
  Cells<T> candidates;
  std::int64_t count;
  Results<detail::Replayed<T>> results;
};

} // namespace looplift

#endif
