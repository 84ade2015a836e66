// The ways in which a region's outermost loop is left before its end.
#pragma once

#include "ir/Region.h"
#include "ir/Walk.h"

namespace looplift::normalize {

/// The loop that holds all others, if it is a For that may be left. Otherwise null.
ir::Stmt *loopWithExits(ir::Body &body);

/// Whether each path through the statements ends in a Leave of one of the labels.
bool alwaysExits(const ir::Body &body, const std::set<unsigned> &labels);

/// Lets a branch that sets a flag go at once where that flag would take it later.
///   for (i...) { for (j...) if (a[i][j] < 0) { bad = 1; break; }  if (bad) break; }
/// The first `break` then leaves both loops. A path on which the loop ends as usual leaves `end`.
void followFlags(ir::Stmt &loop, unsigned end);

/// Makes Requires of the exits, if they read like alarms that are seldom raised.
///   for (i...) { v[i] = f(u[i]); if (v[i] < 0) { failed = 1; break; } }
/// False if some do not, and then the region is spoiled.
bool assumeNoExit(ir::Region &region);

} // namespace looplift::normalize
