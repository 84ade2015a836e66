// Writes the relay of a call to BLAS or FFTW: see the runtime's looplift/host/calls.h.
// It comes before the user's headers, so it declares the routine by how its arguments are passed.
#pragma once

#include "codegen/edits/Wrap.h"
#include "ir/LibraryCall.h"

namespace looplift::codegen {

/// Round the callee's name.
Wrap wrapOf(const ir::LibraryCall &call);
/// Its lines are as Layout.h takes them.
std::string relayOf(const ir::LibraryCall &call);

} // namespace looplift::codegen
