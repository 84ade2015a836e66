// The runs of sites' own text that a thread is in, under LOOPLIFT_CHECK and LOOPLIFT_PROFILE.
//   for (i...) total += norm(a[i]);       // the loop in `norm` is a site within a site
// looplift_end_site() ends them. Needs the runtime's lock.
#ifndef LOOPLIFT_OBSERVE_HOST_RUNS_H
#define LOOPLIFT_OBSERVE_HOST_RUNS_H

#include "observe/statistics.h"

#include <functional>

namespace looplift {

/// The site is given the time until its text ends, less that of the sites within it.
void beginHostRun(SiteFigures &site, std::function<void()> atEnd = {});

} // namespace looplift

#endif
