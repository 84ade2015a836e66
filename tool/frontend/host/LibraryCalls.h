// Finds the calls that a relay could stand in for: to a C function that the sources do not define,
// by a name that can be wrapped. This header shows nothing of Clang.
//   extern "C" void dscal_(const int &n, const double &a, double *x, const int &inc);     "vIppI"
#pragma once

#include "frontend/parse/Parse.h"
#include "ir/LibraryCall.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace looplift::frontend {

/// In the order of the text. Only the members in front of `role` are set.
std::vector<ir::LibraryCall> findLibraryCalls(const Program &program,
                                              llvm::function_ref<bool(std::string_view)> isWanted);

} // namespace looplift::frontend
