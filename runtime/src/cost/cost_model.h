// Decides, under LOOPLIFT_OFFLOAD=auto, when the device is worth its start and its copies.
//   for (n = 0; n < 10; n++) step(u);       // done before CUDA could have started
// It goes by counted work, thread by thread, and never by a clock: the two sides round sums
// differently, so a program must switch at the same point in every run.
#ifndef LOOPLIFT_COST_COST_MODEL_H
#define LOOPLIFT_COST_COST_MODEL_H

#include "cost/foresight.h"
#include "looplift/launch/launch.h"

namespace looplift {

enum class Side : std::uint8_t {
  Host,
  /// The device, if running on the host would take a copy.
  WithData,
  Device,
};

class CostModel {
public:
  /// Counts a run of a site. `enclosing`: if it is left to the host, smaller sites follow.
  Side weigh(const Work &work, bool enclosing);
  /// Whether the work so far justifies starting the device in the background.
  [[nodiscard]] bool wantsDevice() const { return wanted; }
  /// Counts a run. True if it is one of so many brief ones since the last launch that weighing them
  /// would cost more than any could gain.
  bool tiresOf(const Work &work);
  /// As looplift_approach().
  void noteTest(unsigned test, unsigned tests, looplift_side side, double value);
  /// A loop with a counter for its one test begins a trip.
  void noteTrip(unsigned loop, double tripsLeft);
  void noteDownload(double bytes);
  void noteAllForgotten();

private:
  double firstTouch(double bytes);
  bool shouldMove(const Work &work, double gain);

  Foresight foresight;
  unsigned briefRuns = 0;
  /// The most that one site has touched.
  double mostBytes = 0;

  /// All in estimated seconds. What the device would have saved since the program began.
  double forgone = 0;
  /// Gains less copies, since the data last changed sides.
  double balance = 0;
  /// Operations of the last enclosing site, and those that the sites within it have yet to repeat.
  double enclosed = 0;
  double counted = 0;
  /// Grows each time that a move to the device has not paid.
  double caution = 1;
  bool wanted = false;
  bool started = false;
  bool onDevice = false;
};

inline constinit thread_local CostModel costModel;

/// Whether the device may as well start in the background. This does read a clock, but it only
/// decides how long the switch has to wait.
bool isLargeInLongRun(const Work &work);

/// Whether the device would be quicker, once it had started and had the data.
bool wouldGain(const Work &work);

/// Asks the cost model, where the settings leave the choice to it. If so, later brief runs skip the
/// runtime altogether, unless they are being counted or checked.
bool isOneOfManyBriefRuns(const Work &work);

} // namespace looplift

#endif
