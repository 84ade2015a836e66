#include "ir/Effort.h"

#include <optional>

namespace looplift::ir {
namespace {

std::optional<std::int64_t> left;

} // namespace

Allowance::Allowance(std::int64_t steps) { left = steps; }
Allowance::~Allowance() { left.reset(); }

void spend(std::uint64_t steps) {
  if (!left)
    return;
  *left -= static_cast<std::int64_t>(steps);
  if (*left < 0)
    throw Exhausted();
}

} // namespace looplift::ir
