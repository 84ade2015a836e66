// The least and the greatest value of a polynomial within a loop, in terms of the loop's bounds.
//   n - p - 1  for p in [0, n)      at least 0, and at most n - 1
// Unlike an interval, the answer may still name the counters of outer loops.
#pragma once

#include "ir/Polynomial.h"
#include "ir/Stmt.h"

namespace looplift::ir {

/// With `value` for the atom.
Polynomial replaced(const Polynomial &polynomial, Expr atom, const Polynomial &value);

/// The factor of the variable, if that is a number and the polynomial has no other use for it.
std::optional<std::int64_t> slopeOf(const Polynomial &polynomial, Expr variable);

/// Each needs a slope for the counter of the For.
std::optional<Polynomial> leastIn(const Stmt &loop, const Polynomial &value);
std::optional<Polynomial> greatestIn(const Stmt &loop, const Polynomial &value);

/// An inner loop leaves `greatest(p + 1, n)`, which is `n` throughout a loop over p in [0, n).
Polynomial withoutChoices(const Polynomial &value, const Stmt &loop);

} // namespace looplift::ir
