// The launch code of a trace: looplift/launch/trace.h.
#pragma once

#include "codegen/syntax/Spelling.h"
#include "ir/Stmt.h"

namespace looplift::codegen {

/// The condition that the trace keeps the runtime's rule of that name. Adds what it needs to
/// `before`.
Code spellTrace(const ir::Body &trace, std::string_view rule, Spelling &spell, Codes &before);

} // namespace looplift::codegen
