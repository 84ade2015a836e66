// The statements that a whole program never runs, so that a report need not dwell on them.
//   void old_solver(void) { for (...) ... }      and nothing calls it, or takes its address
#pragma once

#include "ir/HostProgram.h"

#include <set>

namespace looplift::guards {

/// For a program whose functions no unseen code can name.
std::set<ir::Location> findUncalled(const ir::HostProgram &program);

} // namespace looplift::guards
