// Finds the arrays that every iteration fills before it reads them, so that each thread can have
// its own copy.
//   for (i...) { for (k...) flux[k] = ...; for (k...) u[i][k] += flux[k]; }
#pragma once

#include "plan/Piece.h"

namespace looplift::plan {

using WorkArrays = std::map<analysis::Array, PrivateArray>;

WorkArrays findWorkArrays(const Piece &piece, const Division &division, const ir::Stmt &loop);
/// Whether they are work arrays of this loop too.
bool areWorkArrays(const Piece &piece, const WorkArrays &arrays, const ir::Stmt &loop);

} // namespace looplift::plan
