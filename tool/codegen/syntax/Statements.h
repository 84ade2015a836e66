// Statements of the IR as C++, with each variable declared in the smallest scope that serves.
#pragma once

#include "codegen/syntax/Spelling.h"
#include "ir/Walk.h"

namespace looplift::codegen {

/// The code of a Reduce, a Require or a Visit, which only the runtime can carry out.
using RuntimeStatement = std::function<Code(Spelling &, const ir::Stmt &)>;

/// `outer` are assigned in the body, but declared by the caller.
Codes spellStatements(const ir::Body &body, Spelling &spell, const ir::ExprSet &outer = {},
                      const RuntimeStatement &byRuntime = {});

} // namespace looplift::codegen
