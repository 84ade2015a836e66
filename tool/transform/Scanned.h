// A scan takes its cells as one row, in the source's order, so no pass may lay them out anew.
#pragma once

#include "ir/site/SiteIR.h"

#include <algorithm>

namespace looplift::transform {

inline bool isScanned(const ir::Array &array, const ir::SiteIR &site) {
  return std::ranges::any_of(site.scans, [&](const ir::Scan &scan) {
    return array == scan.values || (scan.classes && array == scan.classes->keys);
  });
}

} // namespace looplift::transform
