// Describes the routines that another language may call.
//   void scale_(double *a, int *n) { for (int i = 0; i < *n; i++) a[i] *= 2; }
// C spells an array and a scalar by reference alike. A pointer that is only ever dereferenced, here
// and in the functions that it is handed to, is taken for a scalar.
#pragma once

#include "frontend/parse/Parse.h"
#include "ir/Interface.h"
#include "ir/Verdict.h"

namespace looplift::frontend {

ir::Interface interfaceOf(const Program &program, const std::vector<ir::Verdict> &nests);

} // namespace looplift::frontend
