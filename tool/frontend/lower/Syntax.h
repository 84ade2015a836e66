// Questions about the shape of statements, which several parts of the lowering ask.
//   for (auto &x : v) ...     do ... while (c);     all loops are seen as the same few parts
#pragma once

#include "frontend/lower/Uses.h"

#include <clang/AST/Expr.h>
#include <clang/AST/Stmt.h>
#include <llvm/ADT/SmallVector.h>

namespace looplift::frontend::lower {

/// Any of them but the body may be null.
struct LoopParts {
  llvm::SmallVector<const clang::Stmt *, 4> start;
  const clang::Stmt *conditionVariable = nullptr;
  const clang::Expr *condition = nullptr;
  const clang::Stmt *element = nullptr; ///< Declares a range-for's variable.
  const clang::Stmt *body = nullptr;
  const clang::Expr *increment = nullptr;
  bool testsLast = false;
};

bool isLoop(const clang::Stmt *statement);
LoopParts partsOfLoop(const clang::Stmt *loop);
/// `do ... while (0)`
bool runsOnce(const clang::ASTContext &context, const clang::Stmt *statement);

/// Without parentheses and the nodes that only record how the compiler came by an expression.
const clang::Expr *unwrapped(const clang::Expr *expr);

/// What a label, a case or a default is attached to, or null for any other statement.
const clang::Stmt *afterLabel(const clang::Stmt *statement);
/// The statements of a block, or the statement alone, or nothing for null.
llvm::SmallVector<const clang::Stmt *, 8> statementsOf(const clang::Stmt *statement);

/// Does not look into expressions.
template <class... Kinds> bool containsStatement(const clang::Stmt *root) {
  bool found = false;
  explore(root, [&](const clang::Stmt *node) {
    found = found || llvm::isa<Kinds...>(node);
    return !found && !llvm::isa<clang::Expr, clang::DeclStmt>(node);
  });
  return found;
}

/// The variable-length arrays that a type spells out, through arrays and pointers but not through
/// typedefs. Outermost first.
llvm::SmallVector<const clang::VariableArrayType *, 3> variableArraysIn(clang::QualType type);

} // namespace looplift::frontend::lower
