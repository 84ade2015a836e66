// What it takes to put a launch's arrays back as they were, should its kernels' checks fail.
//   for (i...) { u[i] += du[i]; if (isnan(u[i])) exit(1); }
// Bytes of which the host is current are simply forgotten. The others get a copy on the device.
#ifndef LOOPLIFT_LAUNCH_UNDO_H
#define LOOPLIFT_LAUNCH_UNDO_H

#include "launch/operand.h"
#include "launch/workspace.h"

namespace looplift {

class Undo {
public:
  /// Once the mirrors have their last form, and before they are marked dirty. False if memory is
  /// short. Unless it is for `all`, only arrays that have asked for it can be undone.
  bool save(std::span<Operand *const> operands, bool all, Workspace &workspace);
  void restore();

private:
  /// Offsets in the mirror, whose memory a swap may exchange meanwhile.
  struct Stretch {
    Mirror *mirror;
    Span bytes;
  };

  void addStretches(View &view);
  void copy(bool back) const;

  /// For each written mirror, the bytes that were not dirty.
  std::vector<std::pair<Mirror *, ByteSet>> clean;
  /// Their copies follow each other.
  std::vector<Stretch> stretches;
  char *copies = nullptr;
};

} // namespace looplift

#endif
