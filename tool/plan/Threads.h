// Chooses the loops of a nest that become threads.
//   for (k...) for (j...) for (i...) a[i][j][k] = a[i-1][j][k];      threads over k, then j
// Any loop qualifies that holds all the nest's effects and whose iterations share nothing, wherever
// it stands. The one with the contiguous subscript goes to threadIdx.x.
#pragma once

#include "plan/Options.h"
#include "plan/Piece.h"

namespace looplift::plan {

/// A part with no loop gets one thread. One whose loops are all serial is refused.
ir::OrRefusal<PiecePtr> mapThreads(Part part, const Division &division, const Options &options);

} // namespace looplift::plan
