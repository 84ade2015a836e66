// When a nest's results are certain although the host flushes denormals. Compilers take no notice
// of that mode, and may put code in an operation's place that flushes more or less than it:
//   b[i] = a[i] * w;                    a copy, if the compiler knows that w is 1
//   b[i] = a[i] < top ? a[i] : top;     a branch copies a denormal, and `minss` makes it 0
// Such a value is in doubt: it is a denormal, or 0. That ends at the next operation that takes both
// for 0. A value that cannot be a denormal raises no doubt.
#pragma once

#include "ir/site/SiteIR.h"

namespace looplift::analysis {

/// A set of the ways to flush.
using Modes = unsigned;
constexpr Modes OnlyResults = 1;
constexpr Modes OnlyOperands = 2;
constexpr Modes ResultsAndOperands = 4;
constexpr Modes AllModes = 7;

/// For conditions of the host, the modes in which something is so if the condition holds.
using Cases = std::map<ir::Expr, Modes>;

/// When the host may differ from code that flushes at each of the nest's operations, and at each
/// term of its sums and extrema. Outside those cases, none of its parameters or constants is a
/// denormal.
Cases findUncertainFlushing(const ir::Nest &nest, const ir::SiteIR &site);

/// Whether it is a call that takes its operands as arithmetic does, and has no tiny result: sqrt.
bool flushesOnlyOperands(ir::Expr call);

} // namespace looplift::analysis
