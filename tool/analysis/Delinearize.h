// Recovers the subscripts of a flat index.
//   f[(i*ny + j)*nz + k - nz]      strides 8*ny*nz, 8*nz, 8, 1      subscripts i, j - 1, k, 0
// The result is a guess that always adds up to the address. It is exact, in that different
// subscripts name different cells, only if each stays within its stride; a launch checks that.
#pragma once

#include "analysis/Accesses.h"

namespace looplift::analysis {

/// Sets the subscripts of the array's accesses, and gives the strides.
std::vector<ir::Polynomial> delinearize(Accesses &accesses, const Array &array);

} // namespace looplift::analysis
