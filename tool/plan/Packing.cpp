#include "plan/Packing.h"

#include <algorithm>

namespace looplift::plan {
namespace {

bool launches(const Site &site) { return site.kind != Site::Kind::HostOnly; }

bool surveysRows(const Site &site) {
  for (const auto &[piece, checks] : site.plan.checks)
    for (const auto &[marker, access] : checks.survey.visits)
      if (!access->array.tables.empty())
        return true;
  return false;
}

} // namespace

void allowPacking(std::vector<Site> &sites, const Options &options) {
  if (options.disabled.contains("packed-rows") || std::ranges::none_of(sites, surveysRows))
    return;
  for (Site &site : sites)
    for (auto &[array, use] : site.plan.arrays)
      use.mayBePacked = launches(site) && !array.tables.empty();
}

} // namespace looplift::plan
