#include "sites/Packing.h"

#include <algorithm>

namespace looplift::sites {
namespace {

bool launches(const Site &site) { return site.kind != Site::Kind::HostOnly; }

bool visitsRows(const Site &site) {
  bool visits = false;
  for (const ir::Inspector &inspector : site.plan.premises.inspectors)
    forEachStmt(inspector.body, [&](const ir::Stmt &stmt) {
      visits = visits || (stmt.kind == ir::Stmt::Kind::Visit && !stmt.limit);
    });
  return visits;
}

} // namespace

void allowPacking(std::vector<Site> &sites, const ir::Options &options) {
  if (options.disabled.contains("packed-rows") || std::ranges::none_of(sites, visitsRows))
    return;
  for (Site &site : sites)
    for (auto &[array, layout] : site.plan.arrays)
      layout.mayBePacked =
          launches(site) && array.space == ir::Space::Mirror && !array.tables.empty();
}

} // namespace looplift::sites
