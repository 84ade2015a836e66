// Loops that find their cells in lists, so that only an inspector can tell which iterations meet.
//   for (n...) { u[wall[n].at] = wall[n].old + u[wall[n].inner]; wall[n].old = u[wall[n].inner]; }
// `u` is listed. The nest writes `wall`, but spares the members that the inspector needs.
#pragma once

#include "analysis/Accesses.h"
#include "ir/site/SiteIR.h"

namespace looplift::analysis {

/// Whether two accesses to a flat array are to different members of its structs, whichever these
/// are. A member may be a short array.
bool areOtherMembers(const Access &a, const Access &b);

/// Whether no store of the nest can be to its cell.
bool isUntouched(const Access &access, const Accesses &accesses);

/// The nest's loads whose values the site may change, so that no inspector has them.
ir::ExprSet findChangingLoads(const Accesses &accesses, const ir::SiteIR &site);

/// The arrays that only this loop uses, and that it writes only where its entry of a list says.
std::set<ir::Array> findListedArrays(const ir::Stmt &loop, const Accesses &accesses,
                                     const ir::SiteIR &site);

} // namespace looplift::analysis
