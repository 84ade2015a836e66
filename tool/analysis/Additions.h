// Whether the slots of an ordered scatter can be told from its loops' bounds.
//   for (e...) for (k = 0; k < 8; k++) f[node[e][k]] += ...;                    8 for each thread
//   for (c...) for (p = head[c]; p >= 0; p = next[p]) f[other[p]] -= ...;       threads count
//   theirs
#pragma once

#include "analysis/Accesses.h"

namespace looplift::analysis {

/// Whether a thread of those loops makes the addition no more often than the other loops' bounds
/// say, which must not vary.
bool hasFixedCount(const Access &addition, const ir::Loops &threads, const ir::Body &body,
                   const Accesses &accesses);

/// For a nest that has its threads: whether that fails for one of its ordered additions.
bool countsAdditions(const ir::Nest &nest, const Accesses &accesses);

} // namespace looplift::analysis
