// Puts relays in the place of calls to BLAS and FFTW. A relay guards for itself and may launch, as
// a function of the user's does.
//   alpha = rr / cblas_ddot(n, p, 1, q, 1);      no guard here, but a scope round it
#pragma once

#include "guards/Guards.h"

namespace looplift::guards {

/// Drops the calls that must not have one, and gives the others their relays as callees.
void relayCalls(std::vector<ir::LibraryCall> &calls, ir::HostProgram &program,
                const GuardOptions &options);

} // namespace looplift::guards
