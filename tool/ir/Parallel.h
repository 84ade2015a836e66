// Spreads independent work over the cores. Unlike llvm::parallelFor, it gives each thread a stack
// deep enough for Clang, carries exceptions, and leaves no thread behind for a `fork` to miss.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <cstddef>

namespace looplift::ir {

/// Calls `work` with each index below `count`. If calls throw, so does this one: what the lowest
/// index threw, however they were scheduled.
void forEachInParallel(std::size_t count, llvm::function_ref<void(std::size_t)> work);

} // namespace looplift::ir
