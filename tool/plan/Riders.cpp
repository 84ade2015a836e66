#include "plan/Riders.h"

#include <algorithm>

namespace looplift::plan {
namespace {

/// More would take registers from the stencil.
constexpr int MostOperations = 200;

bool isStraightCode(const Piece *piece) {
  return piece->isPlain() && !piece->hasLoops() && piece->results.empty();
}

} // namespace

bool canCarry(const Phase &phase, const Phase &next) {
  const std::optional<Tuning> &tuning = phase.tuning;
  // The runtime may replace a step of a pass, or a copy, by other work.
  if (!tuning || tuning->tilings.empty() || tuning->pass || tuning->copy)
    return false;
  return next.groups.size() == 1 && std::ranges::all_of(next.groups[0].pieces, isStraightCode) &&
         operationsIn(next.groups[0]) <= MostOperations;
}

} // namespace looplift::plan
