// Shows the planner the user's functions as statements, each of which can be lowered on demand.
//   for (i = 0; i < n; i++) v[i] = rate(u, i);     a Loop; lowering it inlines `rate` and `v[i]`
// This header shows nothing of Clang.
#pragma once

#include "frontend/parse/Parse.h"
#include "ir/Outline.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace looplift::frontend {

/// The program must outlive the result. `isKnownOutside` says whether unseen code may use a symbol.
ir::Outline outline(Program &program, llvm::function_ref<bool(const std::string &)> isKnownOutside);

} // namespace looplift::frontend
