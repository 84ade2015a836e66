// Makes one site of single loops that follow each other, where a run cannot: some stand in calls
// or under branches, or go through an index list. It is kept only if most of them fuse.
//   for (i...) e[i] = ...;   pressure(p, e, list, n);   if (cut) for (i...) p[i] = ...;
#pragma once

#include "sites/SiteMaker.h"

namespace looplift::sites {

/// `launching` says for each statement whether all the nests in its text have sites, none with
/// results. `singles` is as in Runs.h, and loses the statements that a chain takes.
std::vector<Site> sitesForChains(const SiteMaker &maker, const ir::Outline &outline,
                                 const ir::Sequence &sequence, const std::vector<bool> &launching,
                                 std::vector<Site *> &singles, unsigned depth);

} // namespace looplift::sites
