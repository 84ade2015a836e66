// Finds the sites of a program: which statements go to the device, alone and together.
//   for (t...) { nest A; nest B; p[0] += 1; printf(...); }
// The time loop is left to the host. A and B are sites, within a site for the run A, B, p[0] += 1.
// A nest that must stay on the host gets a site that only guards it.
#pragma once

#include "ir/Verdict.h"
#include "sites/SiteMaker.h"

namespace looplift::sites {

struct Sites {
  /// An enclosing site comes before those within it.
  std::vector<Site> all;
  std::vector<ir::Verdict> verdicts;
  /// For the pass that the planner's `dump` names: what it made of each statement that was tried.
  std::string dump;
};

/// Plans the functions side by side. The outline must outlive the result.
Sites chooseSites(const ir::Outline &outline, const Planner &planner);

/// For --dump=plan.
std::string print(const Sites &sites);

} // namespace looplift::sites
