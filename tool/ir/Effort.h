// Bounds the work spent on one nest, whichever analysis it is that grows out of hand.
//   withAllowance(1000, [] { spend(600); spend(600); });     stops at the second call
// Work is counted, never timed, so a source gets the same verdicts on every machine. A step is
// about the work of visiting one node of an expression.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <cstdint>

namespace looplift::ir {

struct Effort {
  std::int64_t steps = 0;
  bool exhausted = false;
};

/// Stops the work, by an exception, once it has spent more than that. Calls do not nest.
Effort withAllowance(std::int64_t steps, llvm::function_ref<void()> work);
/// Free outside an allowance.
void spend(std::uint64_t steps);
std::uint64_t stepsLeft();

} // namespace looplift::ir
