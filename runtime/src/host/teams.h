// OpenMP constructs that run on the host, with guards, while arrays stay resident.
// All threads of the team read the windows, so none may move meanwhile, and a guard outside them
// calls the runtime. A construct in which that costs more than moving everything does so instead.
#ifndef LOOPLIFT_HOST_TEAMS_H
#define LOOPLIFT_HOST_TEAMS_H

namespace looplift {

/// For each guard that misses its window. Whether this thread has started a team that still runs.
bool noteMissInTeam();
/// For a team that launches. As looplift_begin_team(), but nothing moves.
bool holdWindows(const char *cause);
/// Only the misses since that team last met count against it.
void resetMissesInTeam();

} // namespace looplift

#endif
