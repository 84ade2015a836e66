// Decides which calls go to cuBLAS and cuFFT, by the runtime's table of their routines.
//   cblas_dgemm(...)     moves, if it is declared as BLAS declares it
//   fftw_plan_dft_2d     stays, but the runtime must hear of it
#pragma once

#include "ir/LibraryCall.h"
#include "ir/Options.h"
#include "ir/Verdict.h"

namespace looplift::sites {

bool isLibraryRoutine(std::string_view name);

/// Drops those whose types are not the routine's, and completes the others.
std::vector<ir::LibraryCall> chooseLibraryCalls(std::vector<ir::LibraryCall> calls,
                                                const ir::Options &options);

/// A loop that stays only because of a call which moves is a time loop, and loses its verdict.
void addVerdicts(const std::vector<ir::LibraryCall> &calls, std::vector<ir::Verdict> &verdicts);

} // namespace looplift::sites
