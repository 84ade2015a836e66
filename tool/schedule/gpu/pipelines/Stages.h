// Makes a stage of a box: its cells become variables, and its stores assignments to them.
//   if (wet[i][j]) v[i][j] = u[i - 1][j] * ca[kind[i][j]];
//   v_assigned = false;  if (wet(0, 0)) { v = u(-1, 0) * ca[kind(0, 0)];  v_assigned = true; }
// A loop with a stride of 2 gets a cell for each value in its range, under a condition.
#pragma once

#include "ir/site/Step.h"
#include "transform/Pass.h"

namespace looplift::gpu {

/// The step of the site's launches from `first` to `last`, without pipelines, if they make one.
std::optional<ir::Step> stepOf(const ir::SiteIR &site, std::size_t first, std::size_t last,
                               transform::Context &context);

} // namespace looplift::gpu
