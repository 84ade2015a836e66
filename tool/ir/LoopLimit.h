// Integer limits for loops whose counter is compared with a floating-point number.
//   i <= 2.5      i < 3                    i < L / dx      i < limitOfLess<int>(L / dx)
// The functions are those of the runtime's loop_limits.h.
#pragma once

#include "ir/Expr.h"

namespace looplift::ir {

/// The first value of a counter of that type, I32 or I64, for which `counter comparison bound`
/// fails. The counter goes up for Less and LessEqual, and down for the other two.
Expr loopLimit(Type counter, Op comparison, Expr bound);
/// The condition that an I64 limit has not been cut off at 2^61, as that of a NaN or an infinity
/// is. True for any other expression.
Expr isExactLimit(Expr limit);
/// Whether it rounds its one operand to an integer: a loop's limit, or a conversion.
bool roundsToInteger(Expr expr);

} // namespace looplift::ir
