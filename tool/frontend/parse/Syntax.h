// Questions about the shape of statements, for the lowering and for the scan of the host.
//   for (auto &x : v) ...     do ... while (c);     all loops are seen as the same few parts
#pragma once

#include <clang/AST/Expr.h>
#include <clang/AST/Stmt.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>

namespace looplift::frontend {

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
/// `cells` in `cells[i].weight[j]`.
const clang::Expr *enclosingObject(const clang::Expr *lvalue);

/// What a label, a case or a default is attached to, or null for any other statement.
const clang::Stmt *afterLabel(const clang::Stmt *statement);
/// The statements of a block, or the statement alone, or nothing for null.
llvm::SmallVector<const clang::Stmt *, 8> statementsOf(const clang::Stmt *statement);
/// The parts of a statement that are statements of their own: no conditions, and no null.
llvm::SmallVector<const clang::Stmt *, 8> bodiesOf(const clang::Stmt *statement);
/// The statement that an OpenMP construct applies to, or null.
const clang::Stmt *directedStatement(const clang::Stmt *directive);
/// The initialisers of a constructor, then the body.
llvm::SmallVector<const clang::Stmt *> codeOf(const clang::FunctionDecl *function);

/// Every statement and expression below `root`, parents first, as far as `visit` says so. Takes in
/// the bodies of OpenMP constructs and the default arguments, and needs no stack for deep trees.
void explore(const clang::Stmt *root, llvm::function_ref<bool(const clang::Stmt *)> visit);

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

} // namespace looplift::frontend
