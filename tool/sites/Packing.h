// Whether the program's kernels must be able to index arrays whose rows are packed.
//   for (m = 0; m <= l; m++) c[l][m] *= 2;
// Only an inspector finds rows of different lengths. Any site may then meet the same array, so all
// agree to it, or none: the others' kernels stay plain, and quick to compile.
#pragma once

#include "sites/Sites.h"

namespace looplift::sites {

/// Sets ir::Layout::mayBePacked.
void allowPacking(std::vector<Site> &sites, const ir::Options &options);

} // namespace looplift::sites
