// The pieces of a group, one after another in the code of one thread.
#pragma once

#include "codegen/Code.h"
#include "plan/Fusion.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace looplift::codegen {

/// What `write` gives for the piece, under the counters of the group's first. Adds the values that
/// it takes from outside to `used`. No two pieces may have a counter in common.
std::string writeInGroup(const plan::Group &group, const plan::Piece &piece, CodePrinter &printer,
                         ir::ExprSet &used, llvm::function_ref<std::string()> write);

} // namespace looplift::codegen
