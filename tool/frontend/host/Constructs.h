// The closed list of constructs whose loads, stores and calls Expressions.h knows. Any other counts
// as unseen code, so a construct that a newer Clang adds costs time, and never a guard.
#pragma once

#include <clang/AST/Stmt.h>

namespace looplift::frontend {

bool isUnderstood(const clang::Stmt *node);

} // namespace looplift::frontend
