// The order in which the user's compiler evaluates operands, where the language may leave it open.
//   Point(draw(seed), draw(seed))     gcc for x86 starts with the last argument, Clang with the
//   first Point{draw(seed), draw(seed)}     both start with the first -draw(seed) + draw(seed) not
//   known: gcc may make a subtraction of it
#pragma once

#include "frontend/parse/CodeOptions.h"

#include <clang/AST/Expr.h>

namespace looplift::frontend::lower {

/// The object of a member call, or a pointer to the callee, is the first operand. The first operand
/// of a built-in assignment is its right side.
enum class Order : std::uint8_t { Unknown, Forward, Backward, FirstThenBackward };

/// `isAllocated`: the expression initialises what a `new` allocates.
Order orderOf(const clang::Expr *whole, const clang::ASTContext &context,
              const CodeOptions &options, bool isAllocated);
/// The operands' indices, in that order.
llvm::SmallVector<std::size_t> turnsOf(Order order, std::size_t operands);

} // namespace looplift::frontend::lower
