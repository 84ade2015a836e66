// A site as text, for --dump: whatever the passes so far have put into it.
#pragma once

#include "ir/site/SiteIR.h"

namespace looplift::ir {

std::string print(const SiteIR &site);
/// Its checks and touches.
std::string printFootprints(const SiteIR &site);
std::string printInspectors(const SiteIR &site);

/// "; 2 x 4 cells a thread; dictionary of ca cb", or nothing.
std::string describeStencil(const Launch &launch);
/// "square tiles of a[i][k], b[k][j]"
std::string describe(const Staging &staging);
std::string describe(const SumTiles &tiles);
std::string describe(const Teams &teams);

} // namespace looplift::ir
