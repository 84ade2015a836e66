// Makes one site of nests that follow each other, so that they can be fused.
//   nest A; nest B; e[m][m] += pulse; printf(...);      a run of three statements
// A run ends at a nest that leaves a value in a scalar, for which the host must wait.
#pragma once

#include "sites/SiteMaker.h"

namespace looplift::sites {

/// `singles` has, for each statement, the one site that is all of it, or null. Those in a long run
/// are marked as rare.
std::vector<Site> sitesForRuns(const SiteMaker &maker, const ir::Sequence &sequence,
                               const std::vector<Site *> &singles, unsigned depth);

} // namespace looplift::sites
