// Guesses a sum's binades along its terms from its last launches: see templates/sum_segments.h.
#ifndef LOOPLIFT_LAUNCH_SUM_HISTORY_H
#define LOOPLIFT_LAUNCH_SUM_HISTORY_H

#include "looplift/templates/ordered_sum.h"

#include <vector>

namespace looplift {

/// A sum's segments. They are stored or shortened by groups, which are one tile when shortened.
struct Segments {
  std::int64_t count;
  int lanes;
  int tileLength;
  bool isFloat;

  [[nodiscard]] int ofGroup() const { return tileLength / 2; }
  [[nodiscard]] std::int64_t groups() const { return (count + ofGroup() - 1) / ofGroup(); }
};

/// One zone, in which all terms are stored.
void guessNothing(sums::Zones &zones);
/// How many terms a kernel stores under these zones.
std::int64_t termsUnder(const sums::Zones &zones, const Segments &segments);

class SumHistory {
public:
  /// False if it has guessed nothing.
  bool guess(sums::Zones &zones, const Segments &segments);
  /// `trace` has the sum before each tile of a launch that had these zones.
  void learn(const sums::Zones &zones, const Segments &segments, const double *trace, double total);
  void noteWrongGuess();
  void forget();

private:
  [[nodiscard]] unsigned binadeOf(std::size_t first, std::size_t end, bool isFloat) const;

  /// The sum before each group, and after the last.
  std::vector<double> last;
  std::vector<double> lastButOne;
  /// The factors by which the total changed in those two launches.
  double growth = 1;
  double growthBefore = 1;
  /// Launches without a guess that a wrong one costs, and how many of them are left.
  int penalty = 0;
  int pause = 0;
};

} // namespace looplift

#endif
