// A stretch of the run in which data stays on the device. It sets the time that passes against what
// the host would have taken, so copies, guards, inspections and launches all count, wherever they
// happen. All times are seconds.
#ifndef LOOPLIFT_COST_TRIAL_H
#define LOOPLIFT_COST_TRIAL_H

#include <cstddef>

namespace looplift {

class Trial {
public:
  constexpr Trial() = default;
  /// `elapsed`: how long the run has taken. `ahead`: what the device is thought to gain in the
  /// rest.
  Trial(double time, double elapsed, double ahead);

  /// The program has done what takes the host so long.
  void credit(double seconds);
  /// So much of the time has been spent once and for all, as on first uploads.
  void invest(double seconds) { invested += seconds; }
  /// Whether that is more device memory than it has held so far.
  bool growsTo(std::size_t bytes);
  /// A site needs data that takes so long to copy there and back.
  void expectCopies(double seconds);

  /// Host code follows, which takes so long with nothing resident, or a negative time if that is
  /// not known.
  void beginGap(double expected);
  /// Charges the time since the last call.
  void charge(double time);
  /// The same, where that has been the program's own, which may have been waiting for input.
  void chargeProgram(double time);
  /// The same, where it has been the runtime's, for a copy or a wait.
  void chargeRuntime(double time);
  void endGap(double time);

  [[nodiscard]] bool isLosing() const;
  /// What it has lost for certain.
  [[nodiscard]] double loss() const;
  /// Whether it has long won so narrowly that the host's times are worth taking again.
  [[nodiscard]] bool needsFreshTimes() const;

private:
  [[nodiscard]] double forgiven() const;

  double began = 0;
  double chargedUntil = 0;
  /// When the gap would have ended with the dearest guards. Zero within a site.
  double gapEnds = 0;
  /// Its credit. The gap may have hardly begun when that is used up.
  double advance = 0;
  /// Its time so far, less the runtime's.
  double ownTime = 0;
  /// Credit that gaps have not used. It makes up for longer ones, but is never a gain.
  double spare = 0;
  bool gapIsKnown = true;

  double credited = 0;
  /// Credits less charges. Old gains fade, so that they cannot hide a new loss.
  double balance = 0;
  double invested = 0;
  /// Charges for gaps that the host may have taken as long over.
  double doubtful = 0;
  double copies = 0;
  double mostInvested = 0;
  double ahead = 0;
  std::size_t mostBytes = 0;
};

} // namespace looplift

#endif
