// Tells how much longer the loops round launches will run, from what their tests compare.
//   while (t < end) { ...; t += dt; }                 closes in by equal steps
//   do { ... } while (error > 1e-6 && ++n < most);    by equal ratios; the nearer end counts
// It errs on the short side: a wrong promise would start the device for a run that is soon over.
#ifndef LOOPLIFT_COST_FORESIGHT_H
#define LOOPLIFT_COST_FORESIGHT_H

#include "looplift/host/host.h"

#include <array>
#include <optional>

namespace looplift {

class Foresight {
public:
  static constexpr unsigned testsOfALoop = 4;
  static constexpr unsigned allTests = 64;

  /// As looplift_approach(). `gain` is the sum of the gains so far. True if the test need not
  /// report again until that has grown.
  bool report(unsigned test, unsigned tests, looplift_side side, double value, double gain);
  /// The gain that is still to come in the loop that promises most.
  [[nodiscard]] double gainAhead() const;
  /// The most trips that are left of a loop which only a counter ends, and which is in its first.
  [[nodiscard]] double tripsAfterFirst() const;

private:
  /// One comparison, which keeps its loop going while `lower < upper`.
  class Test {
  public:
    bool report(looplift_side side, double value, double gain);
    [[nodiscard]] double gainAhead() const { return ahead; }
    [[nodiscard]] double tripsAfterFirst() const {
      return counts && steps == 0 ? lastUpper - lastLower - 1 : 0;
    }

  private:
    void advance(double lower, double upper, double gain);
    [[nodiscard]] double stepsLeft(double lower, double upper) const;

    std::array<std::optional<double>, 2> reported;
    bool counts = false;
    // As of the last step: a pair of values that differed from the pair before.
    double lastLower = 0;
    double lastUpper = 0;
    double lastStride = 0;
    double gainThen = 0;
    double gainOfStep = 0;
    /// Steps in a row that have narrowed the gap.
    double steps = 0;
    double ahead = 0;
  };

  struct Loop {
    std::array<Test, testsOfALoop> tests;
    double ahead = 0;
    double tripsAfterFirst = 0;
  };

  std::array<Loop, allTests / testsOfALoop> loops;
};

} // namespace looplift

#endif
