// Whether one launch can stand for threads that each have memory of their own to work in.
//   _Pragma("omp for") for (...) { for (j...) row[j] = ...; for (j...) u[i][j] += row[j]; }
// A launch leaves the threads' rows as they were. So every loop that uses them, anywhere in the
// program, must have a plan in which each iteration fills what it reads.
#pragma once

#include "sites/Site.h"

namespace looplift::sites {

/// Nothing unless the plan needs a value that such memory holds when the site begins.
std::optional<ir::Refusal> checkWorkSpaces(const ir::SiteIR &plan, const ir::Location &where);

/// Of the work spaces that a function's loops use.
struct WorkSpaceUse {
  std::set<unsigned> withSite;
  /// With the first such loop.
  std::map<unsigned, ir::Location> withoutSite;
};

WorkSpaceUse workSpacesOf(const ir::Function &function, const std::vector<Site> &sites);

} // namespace looplift::sites
