// The host's side of the checks that kernels make: looplift/device/checks.h.
#ifndef LOOPLIFT_LAUNCH_SPECULATION_H
#define LOOPLIFT_LAUNCH_SPECULATION_H

#include "launch/site_state.h"
#include "memory/heap.h"
#include "support/probe.h"

#include <array>

namespace looplift {

/// One for all sites. It is clear between launches.
class CheckFlags {
public:
  /// Nothing if memory is short.
  std::optional<Checks> forKernels(bool isLong);
  /// Once the kernels have ended: a bit for the mark of each check that has failed. Clears them.
  unsigned take();

private:
  int *flags = nullptr;
  DeviceBlock cut;
};

/// Tells an inspector what it may load where the program may have left before.
class Lookout {
public:
  void forget();
  bool canRead(Span bytes);

private:
  Probe probe;
  /// The ends of pages that can be read, each at its number's remainder.
  std::array<Address, 1024> pages{};
};

// A site whose launches keep being in vain stays on the host for ever more runs. These take no
// lock.

/// Counts one of those runs, if any are left.
bool isPausing(Site &site);
void noteVainLaunch(Site &site);
void noteUsefulLaunch(Site &site);
/// Lets its text leave out the call in the next runs.
void skipQuickRuns(const Site &site);

} // namespace looplift

#endif
