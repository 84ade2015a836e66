// Visiting and rewriting expressions and statements.
#pragma once

#include "ir/Stmt.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <map>
#include <set>

namespace looplift::ir {

using ExprSet = std::set<Expr>;
using ExprMap = std::map<Expr, Expr>;

/// Visits each distinct subexpression once, parents first, and goes below it if `visit` says so.
void explore(Expr root, llvm::function_ref<bool(Expr)> visit);
bool anyOf(Expr root, llvm::function_ref<bool(Expr)> test);
bool mentions(Expr root, Expr part);
bool mentionsAny(Expr root, const ExprSet &parts);
bool hasLoad(Expr root);
/// Whether it is a Variable or a local Array: something that a statement can assign.
bool isStorage(Expr expr);
/// `a && b && c` as a list.
std::vector<Expr> conjunctsOf(Expr condition);
/// `a && b`, with no conjunct twice.
Expr bothOf(Expr a, Expr b);
void addStorage(Expr root, ExprSet &into);
/// Nodes when written out as a tree, counted no further than `limit`.
int treeSize(Expr root, int limit);

/// Parents first: a non-null answer replaces the subexpression whole.
Expr rewrite(Expr root, llvm::function_ref<Expr(Expr)> replacement);
Expr substitute(Expr root, const ExprMap &replacements);

/// Every statement, parents first.
void forEachStmt(const Body &body, llvm::function_ref<void(const Stmt &)> visit);
void forEachStmt(const Stmt &stmt, llvm::function_ref<void(const Stmt &)> visit);
void changeEachStmt(Body &body, llvm::function_ref<void(Stmt &)> change);
/// Every list of statements, the innermost first and `body` last.
void forEachBody(Body &body, llvm::function_ref<void(Body &)> change);
/// What the statement itself evaluates: its value, its limit, and its target's address or index.
std::vector<Expr> operandsOf(const Stmt &stmt);
void rewriteOperands(Stmt &stmt, llvm::function_ref<Expr(Expr)> change);
/// Rewrites the operands of every statement.
void rewriteOperands(Body &body, llvm::function_ref<Expr(Expr)> change);
/// Replaces subexpressions everywhere, in targets too.
void substitute(Body &body, const ExprMap &replacements);

/// What a statement itself does to its target.
enum class Action : std::uint8_t { Nothing, Sets, Stores, Accumulates, Notes };
Action actionOf(const Stmt &stmt);

/// The Variable or Array that the statement itself declares, assigns or counts with, or null.
Expr storageSetBy(const Stmt &stmt);
bool isStore(const Stmt &stmt);
bool isLoop(const Stmt &stmt);
bool hasLoop(const Stmt &stmt);
bool hasLoop(const Body &body);
bool hasRequire(const Body &body);

/// What a piece of code may do.
struct Effects {
  ExprSet read;     ///< Variables and Arrays.
  ExprSet assigned; ///< Likewise; declared ones and counters too.
  ExprSet reduced;  ///< The variables of its Reduces.
  std::set<Type> stored;
  std::set<unsigned> left; ///< The labels of its Leaves, but for those of its own statements.
};
Effects effectsOf(const Stmt &stmt);
Effects effectsOf(const Body &body);

/// Visits the Load of each cell that is loaded, stored or noted, also within subscripts.
void forEachCell(const Body &body, llvm::function_ref<void(Expr)> visit);

/// Gives a copy of the body labels of its own.
void renewLabels(Body &body);
void append(Body &to, Body more);

} // namespace looplift::ir
