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

  /// The device would have gained so many seconds, just now.
  void add(double gain);
  /// As looplift_approach().
  void report(unsigned test, unsigned tests, looplift_side side, double value);
  /// One bit for each test that should report.
  [[nodiscard]] unsigned long dueTests() const { return due; }

  [[nodiscard]] double gainSoFar() const { return gained; }
  /// What is still to come in the loop that promises most, after a site that would gain so much.
  [[nodiscard]] double gainAhead(double gain) const;

private:
  /// One comparison, which keeps its loop going while `lower < upper`.
  class Test {
  public:
    bool report(looplift_side side, double value, double gain);
    [[nodiscard]] double gainAhead() const { return ahead; }
    [[nodiscard]] double gainAtLastStep() const { return gainThen; }
    /// Of a loop that its counter ends, if it is in its first trip.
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
  double gained = 0;
  unsigned long due = ~0UL;
};

} // namespace looplift

#endif
