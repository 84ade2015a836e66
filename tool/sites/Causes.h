// What the report says of a loop that stays on the host, though it or a loop within has a kernel.
//   for (c...) for (p = 0; p < 2; p++) u[c][p] += u[c - 1][p];      a dependence, and not "too
//   small"
#pragma once

#include "ir/Outline.h"
#include "ir/site/SiteIR.h"

#include <span>

namespace looplift::sites {

/// For a plan with too few threads.
ir::Refusal whyFewThreads(const ir::Statement &nest, const ir::Region &region,
                          const ir::SiteIR &plan);

/// Whether the statement's own loop goes over the same cells again and again. Nobody expects
/// threads of that, so it is not to blame for what stays on the host within it.
bool isTimeLoop(const ir::Statement &nest, const ir::Region &region);

/// Whether the plan has threads for the statement's own loop, though its iterations all do the
/// same.
bool threadsOnlyRepeat(const ir::Statement &nest, const ir::Region &region, const ir::SiteIR &plan);

/// "n - 2 times", or "in each iteration" if that is not known.
std::string describeTrips(const ir::Statement &nest, const std::optional<ir::Region> &region);

/// What the launch checks and a usual run may well fail: "; only while '!verbose'". Most often
/// empty.
std::string describeConditions(std::span<const ir::Statement> statements, const ir::Region &region,
                               const ir::SiteIR &plan);

/// The Requires that hold for all iterations alike, as for `if (verbose) printf(...)`.
std::vector<const ir::Stmt *> assumedFlagsOf(const ir::Body &body);

} // namespace looplift::sites
