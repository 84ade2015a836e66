// Orders the thread loops so that neighbouring threads touch neighbouring memory.
//   for (k...) for (i...) a[i][k] = b[i][k];      k goes to threadIdx.x, though it is outermost
#pragma once

#include "plan/Piece.h"

namespace looplift::plan {

/// The piece's thread loops, from the one that walks memory most closely.
std::vector<const ir::Stmt *> orderAxes(const Piece &piece);

} // namespace looplift::plan
