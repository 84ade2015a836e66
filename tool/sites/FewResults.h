// Nests whose threads may turn out to be few, each with a long reduction of its own.
//   for (c = 0; c < channels; c++) { s = 0; for (i = 0; i < n; i++) s += x[c][i]; sum[c] = s; }
// The inner loop gets a site too, which serves when there are three channels. So do the loops
// within a scatter whose threads count their additions.
#pragma once

#include "ir/site/SiteIR.h"

namespace looplift::sites {

bool mayHaveFewResults(const ir::SiteIR &plan);

} // namespace looplift::sites
