// Puts a launch's arrays on the device, and records what its kernels write.
//   for (n...) step(u);       // after the first step, nothing here moves a byte or allocates
// Nothing is marked dirty before commit(), so the host can still take over until then.
#ifndef LOOPLIFT_LAUNCH_BINDING_H
#define LOOPLIFT_LAUNCH_BINDING_H

#include "launch/arrays.h"

namespace looplift {

class Binding {
public:
  /// Gives each a mirror. Null, or why the launch cannot be.
  const char *place(std::span<Operand *const> operands);
  /// Whether Possible writes would take the snapshots of all mirrors past a fixed allowance.
  [[nodiscard]] bool wantsLargeSnapshots() const;
  /// The last allocations. False if memory is short.
  bool provideSnapshots();
  /// For a launch with exits: whether all that supply() would upload is there.
  [[nodiscard]] bool canSupply() const;
  /// Uploads what the mirrors lack. True if Possible bytes had to be fetched from another mirror.
  bool supply(bool mayBeUndone);
  /// Before the first kernel.
  void commit();
  /// After the last kernel.
  void conclude();
  /// In its place: takes back that bytes are certain, if only checks that pass would show that.
  void retract();

private:
  bool provideSnapshots(View &view);
  void confirmCertain(View &view);
  ByteSet takeMissing(View &view);

  Coherence &coherence = instance<Coherence>();
  std::vector<View *> views;
  ByteSet presumed;
  /// On the emulator: cells whose host copies were current until this launch.
  std::vector<std::pair<View *, ByteSet>> newlyStale;
};

} // namespace looplift

#endif
