// An OpenMP team whose master launches for it. At the site of an `omp for` all threads meet: they
// show the values that each has for itself, and wait while the master makes its attempt.
//   #pragma omp parallel
//   for (t...) { relax(u); advance(u); }      each with an `omp for` of its own
// Nothing launches between meetings, so any thread may pass guards, and arrays stay resident. A
// loop that is declined runs on all threads as it was written.
#ifndef LOOPLIFT_HOST_MEETINGS_H
#define LOOPLIFT_HOST_MEETINGS_H

namespace looplift {

/// Whether its team keeps this thread from launching the site in hand.
bool isHeldByTeam();

} // namespace looplift

#endif
