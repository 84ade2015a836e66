// Finds the arrays whose cells several iterations add to, and that nothing else uses.
//   for (p...) density[cell[p]] += weight[p];
// Integers are added atomically. Floating-point addends are kept, and added in source order.
#pragma once

#include "analysis/Dependences.h"
#include "plan/Options.h"
#include "plan/Piece.h"

namespace looplift::plan {

/// Those that stand in the way of threads for the loop.
std::set<analysis::Array>
findAddedArrays(const Piece &piece, const analysis::Dependences &dependences, const ir::Stmt &loop);
/// Whether additions to the array must keep their order.
bool isOrdered(const Piece &piece, const analysis::Array &array, Arithmetic arithmetic);
/// Whether a thread makes no more additions to the array than its loops' bounds say.
bool hasFixedCount(const Piece &piece, const analysis::Array &array,
                   const std::vector<const ir::Stmt *> &threads);

} // namespace looplift::plan
