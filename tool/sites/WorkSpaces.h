// Whether one launch can stand for threads that each have memory of their own to work in.
//   _Pragma("omp for") for (...) { for (j...) row[j] = ...; for (j...) u[i][j] += row[j]; }
// A launch leaves the threads' rows as they were. So every loop that uses them, anywhere in the
// program, must have a plan in which each iteration fills what it reads. A launch may check that
// only if its site spans the rows' whole life: once one has run, it is too late to decline.
#pragma once

#include "sites/Site.h"

namespace looplift::sites {

/// Whether the statements use a work space that an earlier launch may have had.
bool inheritsWorkSpace(const ir::Sequence &sequence, std::size_t first, std::size_t count);

/// Nothing unless the plan needs a value that such memory holds when the site begins, or its text
/// may. `assumes`: some path of that text is not in the plan.
std::optional<ir::Refusal> checkWorkSpaces(const ir::SiteIR &plan, const ir::Location &where,
                                           bool inherits, bool assumes);

/// Of the work spaces that a function's loops use, or its callees declare.
struct WorkSpaceUse {
  std::set<unsigned> all;
  /// Those of loops that have no site of their own, each with the first such loop.
  std::map<unsigned, ir::Location> withoutSite;
};

WorkSpaceUse workSpacesOf(const ir::Function &function, const std::vector<Site> &sites);

} // namespace looplift::sites
