// Chooses the side for calls to BLAS and FFTW, whose last bits depend on it.
//   for (...) { q = A p; alpha = rr / cblas_ddot(p, q); cblas_daxpy(alpha, p, x); ... }
// No such call could pay for copies of its arrays, so the calls move together, for a spell. A run
// must repeat its own output, so that begins by their counted work alone. While it lasts, the nests
// between them go by counted work too. Then no clock has a say in what is copied, and the copies
// can end a spell that loses. All times are counted seconds.
#ifndef LOOPLIFT_COST_LIBRARY_CHOICE_H
#define LOOPLIFT_COST_LIBRARY_CHOICE_H

#include "cost/estimates.h"
#include "cost/foresight.h"

#include <optional>

namespace looplift {

class LibraryChoice {
public:
  /// Either may begin or end a spell. Empty if another choice is to decide.
  std::optional<Side> weighCall(const Work &work);
  std::optional<Side> weighNest(const Work &work);
  /// What was weighed last has run on the device.
  void noteLaunched();
  /// Before a call is weighed: the bytes copied since the last one, and those now on the device.
  void noteTraffic(double copied, double held);
  /// Host code has passed so many guards by way of the runtime. True if that ends the spell.
  bool noteGuards(unsigned count);
  void charge(double seconds) { balance -= seconds; }

  [[nodiscard]] bool isInSpell() const { return inSpell; }
  /// Whether the work so far justifies starting the device in the background.
  [[nodiscard]] bool wantsDevice() const { return wanted; }
  [[nodiscard]] bool hasLost() const { return rest > 0; }

  Foresight foresight;

private:
  bool promisesEnough(const Work &work);
  void endIfLosing();
  bool endIfCallsHaveCeased();

  bool inSpell = false;
  bool wanted = false;
  /// Of what was weighed last.
  double gain = 0;
  /// The spell's gains less its copies, and what its first uploads may have taken.
  double balance = 0;
  double invested = 0;
  /// The work of nests and guards since the last call, and how much of that ends the spell.
  double sinceCall = 0;
  double patience = 0.25;
  /// After a loss: the calls' work before the next spell, and the foresight's gain by then.
  double rest = 0;
  double restOfLoss = 25;
  double gainedThen = 0;
};

inline constinit thread_local LibraryChoice libraryChoice;

} // namespace looplift

#endif
