#include "ir/Effort.h"

#include <llvm/Support/SaveAndRestore.h>

#include <limits>

namespace looplift::ir {
namespace {

struct Exhausted {};

thread_local std::int64_t *unspent = nullptr;

} // namespace

Effort withAllowance(std::int64_t steps, llvm::function_ref<void()> work) {
  std::int64_t left = steps;
  const llvm::SaveAndRestore counting(unspent, &left);
  try {
    work();
  } catch (const Exhausted &) {
    return {steps, true};
  }
  return {steps - left, false};
}

std::uint64_t stepsLeft() {
  return unspent == nullptr ? std::numeric_limits<std::int64_t>::max() : *unspent;
}

void spend(std::uint64_t steps) {
  if (unspent == nullptr)
    return;
  *unspent -= static_cast<std::int64_t>(steps);
  if (*unspent < 0)
    throw Exhausted();
}

} // namespace looplift::ir
