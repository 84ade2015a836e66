// The launch in hand, from the moment its footprints are needed. There is one at a time, and it
// holds the runtime's lock. It ends in one of three ways: the kernels run; the host runs the site,
// with its data made current or the kernels' work undone; or the launch code starts again, with its
// inspector or with other guesses.
#ifndef LOOPLIFT_LAUNCH_ATTEMPT_H
#define LOOPLIFT_LAUNCH_ATTEMPT_H

#include "launch/advice.h"
#include "launch/binding.h"
#include "launch/guesses.h"
#include "launch/speculation.h"
#include "launch/undo.h"

namespace looplift {

class Attempt {
public:
  void begin(Launch &owner);
  void end();

  void advise(const Advice &given, const Work &work);
  /// The launch code has been told to leave the site to the host, and that is counted.
  void settle() { stage = Stage::Settled; }
  /// Whether kernels can still run.
  [[nodiscard]] bool isAlive() const;
  /// Whether the host is to run the site, and an inspection may cost less than it does to fetch
  /// all.
  [[nodiscard]] bool inspectsForHost() const;
  /// No kernel has run yet, and none will.
  void fail(const char *reason);

  /// Scratch memory. Null if the attempt is not alive, or fails for want of it.
  char *allocate(std::int64_t count, std::size_t size);
  bool bind();
  bool needsGuards();
  /// After bind(): the device is about to work on the arrays.
  void commit();
  void run(const KernelCall &call);
  bool confirm();
  bool confirmGuesses() { return !guesses.any() || confirm(); }
  bool finish();

  SiteState *site = nullptr;
  Arrays arrays;
  Workspace workspace;
  CheckFlags flags;
  Lookout lookout;
  /// What Launch::hasPassed() has been asked about.
  std::vector<std::int64_t> checked;
  bool retry = false;
  /// As the launch code has counted them.
  double operations = 0;
  double inspectionSeconds = 0;
  /// The ordered scatters that it has made so far.
  int scatters = 0;

private:
  enum class Stage : std::uint8_t { Gathering, Bound, Running, Settled };

  [[nodiscard]] bool speculates() const { return launch->exits != Exits::None; }
  [[nodiscard]] bool hasChecks() const { return speculates() || launch->planIsChecked; }
  [[nodiscard]] bool mayBeUndone() const { return hasChecks() || guesses.any(); }
  const Obstacle &resolve();
  /// Each is false unless the launch code is to start again.
  bool yield();
  bool grow(unsigned marks);
  [[nodiscard]] bool hostWouldCopy() const;
  bool retryWithOtherGuesses();
  /// For boxes that are in the way. False, as the launch is either tried again or declined.
  bool giveWay(const char *reason);
  bool retryWithInspector();
  bool retryWithoutInspector();
  bool retryWithoutSnapshots();
  void makeHostCurrent();
  bool decline(const char *reason);

  Launch *launch = nullptr;
  Stage stage = Stage::Settled;
  Advice advice;
  double bytesTouched = 0;
  double startTime = 0;
  std::vector<HostValue> values;
  std::optional<Obstacle> obstacle;
  std::optional<Cause> cause;
  Binding binding;
  Undo undo;
  Guesses guesses;
};

/// Counts a run of a site's own text. Takes no lock unless figures are kept.
void noteHostRun(Site &site, const char *reason);

} // namespace looplift

#endif
