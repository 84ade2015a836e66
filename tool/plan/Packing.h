// Whether the program's kernels must be able to index arrays whose rows are packed.
//   for (m = 0; m <= l; m++) c[l][m] *= 2;
// Only a survey finds rows of different lengths. Any site may then meet the same array, so all
// agree to it, or none: the others' kernels stay plain, and quick to compile.
#pragma once

#include "plan/Sites.h"

namespace looplift::plan {

/// Sets ArrayUse::mayBePacked.
void allowPacking(std::vector<Site> &sites, const Options &options);

} // namespace looplift::plan
