// Cuts an imperfect nest into several, where that gives each more threads.
//   for (i...) { for (j...) c[i][j] *= beta; for (k...) for (j...) c[i][j] += ...; }
// becomes two nests with threads over i and j, where the whole has only i.
#pragma once

#include "plan/Threads.h"

namespace looplift::plan {

struct Pieces {
  /// In the order in which they run.
  std::vector<PiecePtr> running;
  /// Nests that were cut. The cuts rest on their subscripts, so a launch checks those too.
  std::vector<PiecePtr> cut;
};

ir::OrRefusal<Pieces> distribute(const Part &part, const Division &division,
                                 const Options &options);

} // namespace looplift::plan
