// Makes one site of nests that follow each other, so that they can be fused.
//   nest A; nest B; e[m][m] += pulse; printf(...);      a run of three statements
// A run ends at a nest that leaves a value in a scalar, for which the host must wait. One with
// lookups, such as `ca[id[i][j]]`, rests on inspectors, and yields to its nests if `id` keeps
// changing.
#pragma once

#include "sites/SiteMaker.h"

namespace looplift::sites {

/// Whether it has boxes of cells, and needs its inspector only for the tables in which they look
/// up.
bool onlyLooksUp(const ir::SiteIR &plan);

/// `singles` has, for each statement, the one site that is all of it, or null. Those in a long run
/// are marked as rare.
std::vector<Site> sitesForRuns(const SiteMaker &maker, const ir::Sequence &sequence,
                               std::vector<Site *> singles, unsigned depth);

} // namespace looplift::sites
