// Opens a scope in each function that may launch, and announces the locals that outlive a launch.
//   int main() { LOOPLIFT_MAIN_SCOPE(0); float u[N]; LOOPLIFT_ANNOUNCE(u, 0); ... }
#pragma once

#include "guards/Placement.h"

namespace looplift::guards {

/// Whether anything may read the arrays once `main` has returned or `exit` is called.
bool isReadAtExit(const Context &context, const Summaries &summaries);
/// Whether several threads may launch, or one while another works on the host.
bool launchesAmongThreads(const Analyses &analyses);

/// `dropped`: the functions whose text takes no edits.
void addScopes(const Analyses &analyses, const std::vector<bool> &dropped, Guards &guards);

} // namespace looplift::guards
