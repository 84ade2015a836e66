// How freshly lowered code updates a variable, seen through the copies that inlining leaves.
//   top = larger(top, a[i]);     x = top; y = a[i]; top = x > y ? x : y;     a Max with a[i]
// Knows nothing of Clang.
#pragma once

#include "ir/Walk.h"

#include <array>
#include <optional>

namespace looplift::frontend::lower {

/// The operators that give the same for any grouping of their terms, but for rounding.
constexpr std::array reductionOperators{ir::Op::Add,   ir::Op::Multiply, ir::Op::BitXor,
                                        ir::Op::BitOr, ir::Op::BitAnd,   ir::Op::Or,
                                        ir::Op::And,   ir::Op::Min,      ir::Op::Max};

/// Whether a term that is given twice counts once.
bool isIdempotent(ir::Op op);
ir::Expr identityOf(ir::Op op, ir::Type type);

/// Each value that the body gives the variable, in terms of the one that it had just before. Empty
/// if the variable has a bearing on anything else.
std::optional<std::vector<ir::Expr>> updatesOf(const ir::Body &body, ir::Expr variable);

/// What the variables and cells that the body assigns, and does not declare, hold after it. Empty
/// unless it is made of assignments and branches.
std::optional<ir::ExprMap> valuesAfter(const ir::Body &body);

/// An update `target op terms...`, of which the conditions choose the terms that count.
struct Update {
  std::vector<ir::Expr> terms;
  std::vector<ir::Expr> conditions;
};

/// Neither the terms nor the conditions use the target.
std::optional<Update> asUpdate(ir::Expr value, ir::Expr target, ir::Op op);

/// Without the conversions that make no difference to a term of this operator.
ir::Expr unconverted(ir::Expr term, ir::Op op, ir::Type target);

} // namespace looplift::frontend::lower
