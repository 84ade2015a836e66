// Finds the arrays of structs that are better stored as structs of arrays (--disable=records).
//   for (c...) for (q = 0; q < 19; q++) rho += f[c * 19 + q];       records of 19 floats
// Every access of the site must be to a fixed member of a record that moves with the thread's x,
// and not by data: a gather does better with the members of a record side by side.
#pragma once

#include "plan/Piece.h"

namespace looplift::plan {

struct RecordShape {
  int words;
  int wordSize;
};

std::optional<RecordShape> recordsIn(const std::vector<PiecePtr> &pieces,
                                     const analysis::Array &array);

} // namespace looplift::plan
