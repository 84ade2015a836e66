// Checks that threads make, where the launch cannot establish a Require.
//   for (i...) { u[i] += du[i]; if (isnan(u[i])) exit(1); }
// The pass `bound` removes the other Requires. A thread that fails one of these raises a flag and
// ends its iteration. The launch code waits, undoes what the kernels did, and declines.
//
// In the code of a search's threads, a Visit reports a match in the iteration `limit`. One with
// no `limit` is no check: it makes the call that is its `value`, for the pass `claims`.
#pragma once

#include "ir/site/SiteIR.h"

namespace looplift::ir {

/// A Require that the launch does not try to establish. The runtime learns the marks, from 0 to 31,
/// of those that fail. All others have the mark 0, which says that the program may leave there.
Stmt threadCheck(Expr condition, int mark = 0, Location where = {});
int markOf(const Stmt &require);
/// Two threads have met in a cell. The runtime's Checks have the same marks.
constexpr int ClashMark = 1;
/// The site's capacity of that number is too small. Many share their marks.
constexpr int markOfCapacity(std::size_t number) { return 2 + static_cast<int>(number % 30); }

// From the pass `threads` on.
bool hasChecks(const Launch &launch);
bool isChecked(const SiteIR &site);
/// Whether a check may find that the program leaves, so that its footprints say too much or too
/// little.
bool mayLeaveEarly(const SiteIR &site);
/// Whether an inspector runs before another that may find an exit, as for a loop that was cut.
bool inspectsPastExits(const SiteIR &site);
/// The launches up to the last that has checks.
std::span<const Launch> speculativeLaunchesOf(const SiteIR &site);

} // namespace looplift::ir
