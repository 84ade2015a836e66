// Keeps in a variable a cell that a loop updates again and again.
//   for q { if (near) f(p) += w; }
//   for q { if (near) { if (!held) { f = f(p); held = true; } f += w; } }  if (held) f(p) = f;
// So the cell is claimed once, and is still touched only if the program touches it.
#pragma once

#include "ir/site/Nest.h"

namespace looplift::transform {

/// For the loops within `scope`, which is a loop of the body. No other thread may use the cells of
/// the arrays that this one writes. Gives the cell of each variable.
ir::ExprMap holdCells(ir::Body &body, const ir::Stmt &scope, const std::set<ir::Array> &arrays);

} // namespace looplift::transform
