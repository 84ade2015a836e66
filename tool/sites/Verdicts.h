// Gives each nest one verdict, from the sites that were chosen and the loops that were refused.
//   for (t...) step();      no verdict if a nest in 'step' launches: it only encloses sites
#pragma once

#include "ir/Verdict.h"
#include "sites/Sites.h"

namespace looplift::sites {

struct Refused {
  ir::Verdict verdict;
  const ir::Statement *nest;
  /// The refusals that this one stands for.
  std::vector<Refused> within;
  /// It goes over a grid, where threads would be expected, and is no time loop.
  bool sweeps = false;
  /// As describeTrips().
  std::string trips;
  /// Whether a nest in its own text launches.
  bool holdsSites = false;
};

/// In the order of the source.
std::vector<ir::Verdict> verdictsOf(const std::vector<Site> &sites, std::vector<Refused> refused,
                                    const ir::Outline &outline);

/// Whether all that it leaves is in scratch memory, for a later nest.
bool onlyPrepares(const ir::Nest &nest);

} // namespace looplift::sites
