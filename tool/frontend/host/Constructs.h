// The closed list of constructs whose loads, stores and calls Expressions.h knows. Any other counts
// as unseen code, so a construct that a newer Clang adds costs time, and never a guard.
#pragma once

#include "ir/HostProgram.h"

#include <clang/AST/StmtOpenMP.h>

namespace looplift::frontend {

bool isUnderstood(const clang::Stmt *node);
/// The names of the static scalars that its clauses copy or reduce into.
std::vector<const clang::Expr *> staticsCopiedBy(const clang::OMPExecutableDirective *directive);
/// All but its `text`.
ir::HostDirective describeDirective(const clang::OMPExecutableDirective *directive);

} // namespace looplift::frontend
