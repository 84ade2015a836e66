// Moves a loop's bound, and keeps it clipped as it was.
//   min(first + 64, n), less first      min(64, n - first)
#pragma once

#include "ir/Polynomial.h"

namespace looplift::normalize {

ir::Expr boundLess(ir::Expr bound, const ir::Polynomial &amount);

} // namespace looplift::normalize
