// The launch code for a site's tables of owners, and for its capacities.
#pragma once

#include "codegen/launch/Launches.h"

namespace looplift::codegen {

/// Once the site has been weighed.
Codes defineCapacities(const ir::SiteIR &site, Host &host);

class OwnerCode {
public:
  /// Before the kernels are built, which take the tables' addresses.
  OwnerCode(const ir::SiteIR &site, Host &host);

  /// Has each launch that notes turns sort them.
  void addSorts(std::vector<LaunchCode> &launches) const;

  /// Once the arrays are bound.
  Codes declarations;

private:
  const ir::SiteIR &site;
  /// For each table.
  Codes names;
};

} // namespace looplift::codegen
