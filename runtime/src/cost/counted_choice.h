// Chooses the side for sites whose results depend on it.
//   for (i = 0; i < n; i++) angle[i] = atan2(y[i], x[i]);        CUDA's last bit may differ
// A run must repeat its own output. So this reads no clock, and hears of no other sites, whose
// sides the clock has chosen.
#ifndef LOOPLIFT_COST_COUNTED_CHOICE_H
#define LOOPLIFT_COST_COUNTED_CHOICE_H

#include "cost/estimates.h"
#include "cost/foresight.h"

namespace looplift {

/// Whether the site's results depend on the side, and are the same in every run on one side.
bool needsCountedChoice(const Site &site, const Work &work);

bool isMainThread();

class CountedChoice {
public:
  /// Counts a run. The answer is never WithData.
  Side weigh(const Site &site, const Work &work);
  /// Whether the work so far justifies starting the device in the background.
  [[nodiscard]] bool wantsDevice() const { return wanted; }

  Foresight foresight;

private:
  bool isNew(const Site &site, const Work &work);

  /// Operations of the last enclosing site, and those that the sites within it have yet to repeat.
  double enclosed = 0;
  double counted = 0;
  bool wanted = false;
  bool started = false;
};

inline constinit thread_local CountedChoice countedChoice;

} // namespace looplift

#endif
