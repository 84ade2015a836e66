// The simplifications that the builders of Expr.h apply. Each gives a null Expr if it has none.
// Floating-point arithmetic is never folded, because the program may change the rounding mode.
#pragma once

#include "ir/Intrinsic.h"

namespace looplift::ir {

/// The comparison that holds when this one does not, NaNs apart.
Op opposite(Op comparison);

Expr foldConvert(Type type, Expr value);
Expr foldUnary(Op op, Expr operand);
Expr foldBinary(Op op, Expr left, Expr right);
Expr foldCall(Intrinsic function, const std::vector<Expr> &arguments);
Expr foldSelect(Expr condition, Expr then, Expr otherwise);

} // namespace looplift::ir
