// The steps of normalising, one a file. `live` are the variables read after the body.
#pragma once

#include "ir/Walk.h"
#include "normalize/Normalize.h"

namespace looplift::normalize {

/// Whether it is unsafe to evaluate where the program does not.
bool mayFault(ir::Expr expr);

/// Replaces jumps by branches, and branches that only choose a value by selects.
void restructure(ir::Body &body);
/// Puts the values of variables where they are used: all into subscripts, simple ones elsewhere.
void propagate(ir::Body &body);
/// Moves a temporary that is used once into its use.
void inlineTemporaries(ir::Body &body, const ir::ExprSet &live);
/// Turns Loops with a counter into Fors, and gives their induction variables closed forms.
void countLoops(ir::Body &body);
/// Moves an assignment that only matters after a loop's last iteration behind the loop.
void sinkFinalValues(ir::Body &body);
/// Runs a step, and sets Region::omitsLoads if the body then touches fewer cells.
void noteOmittedLoads(ir::Region &region, llvm::function_ref<void()> step);
/// Unrolls short inner loops where that turns table look-ups into constants.
void unrollShortLoops(ir::Body &body);

} // namespace looplift::normalize
