// Node splitting: what is read before it is overwritten gets a statement of its own.
//   u[i] += c * (u[i + 1] - u[i]);      u_copies(i) = u[i] + c * (...); u[i] = u_copies(i);
// That is always right. It pays if the new statements can then run first, as a nest of their own.
#pragma once

#include "analysis/Precedence.h"
#include "transform/HeldBack.h"

namespace looplift::transform {

/// Which stores make it worth keeping what a load has found.
enum class Overwriting : std::uint8_t { ByLaterIterations, ByOtherStatementsToo };

/// Null if it has no such load. With `mayAssume`, a load counts that only a launch condition keeps
/// ahead of the stores.
ir::NestPtr withReadsKept(const ir::Nest &nest, const analysis::Accesses &accesses,
                          const analysis::Precedence &precedence, Overwriting overwriting,
                          bool mayAssume);

} // namespace looplift::transform
