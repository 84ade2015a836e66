// Host bytes on which a remembered result depends.
//   float *row = a[5][3]; a[5][3] = a[7][8]; a[7][8] = row;       // outdates the walks of `a`
#ifndef LOOPLIFT_MEMORY_WATCHES_H
#define LOOPLIFT_MEMORY_WATCHES_H

#include "support/ledger.h"

namespace looplift {

struct Watch {
  ByteSet bytes;
  bool outdated = false;
};

class Watches {
public:
  /// Null for no bytes. The watch lasts as long as its pointer.
  std::shared_ptr<const Watch> add(const ByteSet &bytes);
  void outdate(const ByteSet &changed);
  void outdateAll();
  /// May hold more: small gaps, and bytes of watches that have ended.
  [[nodiscard]] const Ledger &bytes() const { return watched; }
  /// Whether a change to the bytes would outdate a watch.
  [[nodiscard]] bool covers(const ByteSet &changed) const;

private:
  void stopJoining();

  std::vector<std::weak_ptr<Watch>> watches;
  std::size_t pruneAt = 64;
  Ledger watched;
  /// Until so many more changes have outdated nothing, `watched` takes in small gaps.
  int idleLooksLeft = 1000;
};

inline bool holds(const std::shared_ptr<const Watch> &watch) { return !watch || !watch->outdated; }

} // namespace looplift

#endif
