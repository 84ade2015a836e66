// Objects whose whole value is known while translating. They need no memory on the device.
//   const int cx[19] = {0, 1, -1, ...};     a constant table
//   const double gamma = 5.0 / 3;           a number
// Objects that hold pointers, or more than about a thousand scalars, are left in memory.
#pragma once

#include "frontend/lower/values/Slots.h"

#include <clang/AST/Expr.h>

#include <optional>

namespace looplift::frontend::lower {

/// The value that the variable starts with.
std::optional<Object> constantObject(const clang::VarDecl *variable);
std::optional<Object> constantObject(const clang::ASTContext &context,
                                     const clang::StringLiteral *text);
/// Null unless the expression is a number that Clang can compute, with no side effect.
ir::Expr constantNumber(const clang::ASTContext &context, const clang::Expr *expr);

} // namespace looplift::frontend::lower
