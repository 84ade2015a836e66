// What a loop notes of a subscript that is linear in its counter, its two ends note as well.
//   for (j = 0; j < n; j++) note(first + j);      if (0 < n) { note(first); note(first + n - 1); }
#pragma once

#include "ir/Walk.h"

namespace looplift::analysis {

/// Whether it has its least and its greatest value at the ends of the counter's range.
bool isLinearIn(ir::Expr value, ir::Expr counter);

/// Whether the code may give the expression another value. Floating-point arrays may be one array.
bool mayChange(const ir::Stmt &code, ir::Expr value);

/// For a statement in the body of a For that is never left: the same at both ends of the loop. It
/// must be a note that `suffices` there, or a branch round such notes that the counter does not
/// decide. It may use nothing else that the loop changes.
std::optional<ir::Body> atEnds(const ir::Stmt &stmt, const ir::Stmt &loop,
                               llvm::function_ref<bool(const ir::Stmt &)> suffices);

} // namespace looplift::analysis
