// The closed list of constructs whose loads, stores and calls Expressions.h knows. Any other counts
// as unseen code, so a construct that a newer Clang adds costs time, and never a guard.
#pragma once

#include <clang/AST/StmtOpenMP.h>

namespace looplift::frontend {

bool isUnderstood(const clang::Stmt *node);
/// Whether the directive touches no memory beyond its statement's and its clauses' expressions, and
/// orders no threads but those of its team.
bool isUnderstoodDirective(const clang::OMPExecutableDirective *directive);

} // namespace looplift::frontend
