// Joins the changes and tallies (runs.h) of a warp's or a block's threads, in their order.
//
// After a run with a tie, a sum's parity no longer depends on what it was before. So two votes tell
// each lane the parity that it meets, and what is left is a plain sum of integers.
#ifndef LOOPLIFT_DEVICE_JOINS_H
#define LOOPLIFT_DEVICE_JOINS_H

#include "looplift/device/collectives.h"
#include "looplift/device/runs.h"

namespace looplift::sums {

/// One lane's change, for a sum that was even before the first lane's.
template <class Sum> struct Settled {
  Bits<Sum> ulps;
  /// The lanes with ties.
  unsigned ties;
  /// Change::odd of the whole warp.
  int odd = 0;

  __device__ __forceinline__ explicit Settled(const Change<Sum> &mine)
      : ulps(mine.even), ties(lanesWhere(mine.odd != 0)) {
    // The emulator's warps must all vote as often.
    if (teamsAreCheap && ties == 0)
      return;
    const unsigned flips = lanesWhere(isOdd(mine.even)) & lanesBelow();
    const bool meetsOdd = isOdd(countLanes(flips >> highestLane((ties & lanesBelow()) | 1U)));
    const unsigned gaining = lanesWhere(meetsOdd ? mine.odd < 0 : mine.odd > 0);
    ulps = mine.of(meetsOdd);
    odd = (gaining & ties & -ties) != 0 ? 1 : -static_cast<int>(ties != 0);
  }
};

template <class Sum> __device__ __forceinline__ Change<Sum> joinLanes(const Change<Sum> &mine) {
  const Settled<Sum> settled(mine);
  return {sumLanes(settled.ulps), settled.odd};
}

template <class Sum> __device__ __forceinline__ Tally<Sum> joinLanes(const Tally<Sum> &mine) {
  return {joinLanes(mine.change), sumLanes(mine.reach), lanesWhere(mine.shrinks) != 0};
}

template <class Sum> __device__ __forceinline__ Tally<Sum> joinBlock(const Tally<Sum> &mine) {
  Tally<Sum> ofWarp = ofWarps(joinLanes(mine));
  if (ownLane() >= teamWarps)
    ofWarp = {};
  return joinLanes(ofWarp);
}

/// The sum after the changes of the threads before this one.
template <class Sum> __device__ __forceinline__ Sum afterEarlier(const Change<Sum> &mine, Sum sum) {
  const Settled<Sum> settled(mine);
  const Bits<Sum> upToHere = sumUpToLane(settled.ulps);
  Change<Sum> ofWarp = ofWarps(Change<Sum>{upToHere, settled.odd});
  if (ownLane() >= ownWarp())
    ofWarp = {};
  const Change<Sum> inWarp{upToHere - settled.ulps,
                           (settled.ties & lanesBelow()) != 0 ? settled.odd : 0};
  return inWarp.after(joinLanes(ofWarp).after(sum));
}

} // namespace looplift::sums

#endif
