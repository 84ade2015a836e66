// Finds two threads of a launch that touch one byte, where either stores and nothing orders them.
//   tile[threadIdx.x] = a[i]; b[i] = tile[threadIdx.x ^ 1];       // no barrier between the two
// The values do not matter. A barrier orders the threads of one block, and atomic additions race
// only with plain accesses.
#ifndef LOOPLIFT_AUDIT_RACES_H
#define LOOPLIFT_AUDIT_RACES_H

#include "access.h"
#include "backend/emulator/observer.h"
#include "shadow.h"

namespace looplift::audit {

class Races {
public:
  /// Ends the program at a race. `isShared`: the bytes are the block's own.
  void check(const Access &access, const emulator::Turn &turn, bool isShared);
  void forget() { shadow.clear(); }

private:
  /// Blocks and rounds come one after another, so these two turns stand for all. Zero: none.
  struct Touches {
    std::uint32_t first = 0;
    std::uint32_t firstInLatestRound = 0;
  };
  /// By kind of access.
  using Granule = std::array<Touches, 3>;

  /// Its granules are as wide as every access so far allows.
  struct Page {
    void refine(int finer);

    int shift = 0;
    std::vector<Granule> granules;
  };

  Shadow<Page> shadow;
};

} // namespace looplift::audit

#endif
