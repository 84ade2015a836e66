// The launch code's part in the checks that threads make: ir/site/Checks.h.
#pragma once

#include "codegen/launch/Launches.h"

namespace looplift::codegen {

/// Tells the runtime of them, before anything is weighed.
Code announceChecks(const ir::SiteIR &site);
/// Before the arrays are bound. Sets `host.checks`.
Codes prepareChecks(const ir::SiteIR &site, Host &host);
/// Starts all the launches, and waits after each run of those that have checks.
Codes startLaunches(const ir::SiteIR &site, const std::vector<LaunchCode> &launches, Host &host,
                    const Codes &declined);

} // namespace looplift::codegen
