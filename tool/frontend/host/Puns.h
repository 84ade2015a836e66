// Finds where memory of one type may come to be used as another.
//   (uint32_t *)cells                     by a cast
//   union { float *f; int *i; } data;     by two members of a union
//   (short *)top                          from an integer or a `void *`, which may lead to anything
#pragma once

#include "frontend/host/Allocations.h"
#include "frontend/host/Types.h"

namespace looplift::frontend {

/// Empty unless the expression is one of those.
std::optional<ir::Pun> punIn(const clang::Expr *expression, Types &types, Allocations &allocations);

/// The types behind a pointer that this turns into an integer, or into a pointer to void.
ir::TypeSet erasedBy(const clang::CastExpr *cast, Types &types);

} // namespace looplift::frontend
