// Bounds the work spent on one nest, whichever analysis it is that grows out of hand.
//   const Allowance allowance(1000);     spend(600); spend(600);     the second call throws
// Work is counted, never timed, so a source gets the same verdicts on every machine. A step is
// about the work of visiting one node of an expression.
#pragma once

#include <cstdint>

namespace looplift::ir {

struct Exhausted {};

/// There is one at a time. Without one, work is free.
class Allowance {
public:
  explicit Allowance(std::int64_t steps);
  Allowance(const Allowance &) = delete;
  Allowance &operator=(const Allowance &) = delete;
  ~Allowance();
};

/// Throws Exhausted.
void spend(std::uint64_t steps);

} // namespace looplift::ir
