// The module `looplift`: ISO_C_BINDING interfaces of the translated routines, so that the Fortran
// compiler checks their arguments, and of the calls that keep arrays on the device between them.
//   void diffus_(float *a, const int *n)
// becomes
//   subroutine diffus(a, n) bind(C, name="diffus_")
#pragma once

#include "ir/Interface.h"

#include <string>

namespace looplift::codegen {

std::string fortranModule(const std::vector<ir::Routine> &routines);

} // namespace looplift::codegen
