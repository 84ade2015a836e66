#include "frontend/lower/facts/Liveness.h"

#include "frontend/lower/facts/Uses.h"
#include "frontend/parse/Syntax.h"

#include <clang/AST/DeclOpenMP.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>
#include <clang/AST/StmtOpenMP.h>

namespace looplift::frontend::lower {

using namespace clang;

namespace {

void insert(llvm::SmallBitVector &set, unsigned index) {
  if (set.size() <= index)
    set.resize(index + 1);
  set.set(index);
}

const VarDecl *namedVariable(const Stmt *node) {
  const auto *reference = dyn_cast<DeclRefExpr>(node);
  const auto *variable = reference != nullptr ? dyn_cast<VarDecl>(reference->getDecl()) : nullptr;
  return variable != nullptr && variable->hasLocalStorage() ? variable : nullptr;
}

/// The two sides of a built-in or trivial assignment, or nulls.
std::pair<const Expr *, const Expr *> wholeAssignment(const Expr *expr) {
  expr = expr != nullptr ? expr->IgnoreParenCasts() : nullptr;
  if (const auto *plain = dyn_cast_or_null<BinaryOperator>(expr);
      plain != nullptr && plain->getOpcode() == BO_Assign)
    return {plain->getLHS(), plain->getRHS()};
  const auto *call = dyn_cast_or_null<CXXOperatorCallExpr>(expr);
  if (call != nullptr && call->getOperator() == OO_Equal && call->getDirectCallee() != nullptr &&
      call->getDirectCallee()->isTrivial())
    return {call->getArg(0), call->getArg(1)};
  return {};
}

} // namespace

Liveness::Liveness(const FunctionDecl *function) {
  do {
    widened = false;
    before(function->getBody(), {}, {});
  } while (widened);
}

bool Liveness::isIn(const ByStatement &sets, const Stmt *statement, const VarDecl *variable) const {
  const auto index = indices.find(variable);
  const auto live = sets.find(statement);
  if (index == indices.end() || live == sets.end())
    return true;
  const auto holds = [&](const Set &set) {
    return index->second < set.size() && set[index->second];
  };
  return holds(live->second) || holds(alwaysLive);
}

bool Liveness::isLiveBefore(const Stmt *statement, const VarDecl *variable) const {
  return isIn(liveBefore, statement, variable);
}

bool Liveness::isLiveAfter(const Stmt *statement, const VarDecl *variable) const {
  return isIn(liveAfter, statement, variable);
}

unsigned Liveness::indexOf(const VarDecl *variable) {
  return indices.try_emplace(variable, indices.size()).first->second;
}

Liveness::Set Liveness::mentionedIn(const Stmt *root) {
  Set mentioned;
  bool jumps = false;
  explore(root, [&](const Stmt *node) {
    if (const VarDecl *variable = namedVariable(node))
      insert(mentioned, indexOf(variable));
    // Clang moves the expression of an OpenMP clause into a variable of its own.
    if (const auto *captured = dyn_cast_or_null<OMPCapturedExprDecl>(namedVariable(node)))
      mentioned |= mentionedIn(captured->getInit());
    if (const auto *cast = dyn_cast<ExplicitCastExpr>(node))
      for (const VariableArrayType *array : variableArraysIn(cast->getTypeAsWritten()))
        mentioned |= mentionedIn(array->getSizeExpr());
    if (isa<StmtExpr>(node))
      jumps = jumps || containsStatement<GotoStmt, BreakStmt, ContinueStmt>(*node->child_begin());
    return true;
  });
  if (jumps) {
    widened = widened || alwaysLive.size() != indices.size() || !alwaysLive.all();
    alwaysLive = Set(indices.size(), true);
  }
  return mentioned;
}

void Liveness::summarize(const Stmt *leaf, Summary &summary) {
  const auto *expr = dyn_cast<Expr>(leaf);
  const auto *binary =
      expr != nullptr ? dyn_cast<BinaryOperator>(expr->IgnoreParenCasts()) : nullptr;
  if (binary != nullptr && binary->isCommaOp()) {
    summarize(binary->getLHS(), summary);
    summarize(binary->getRHS(), summary);
    return;
  }
  const auto [target, value] = wholeAssignment(expr);
  const VarDecl *assigned = target != nullptr ? namedVariable(target->IgnoreParens()) : nullptr;
  if (assigned != nullptr && !assigned->getType()->isReferenceType()) {
    summarize(value, summary);
    insert(summary.killed, indexOf(assigned));
    return;
  }
  summary.read |= mentionedIn(leaf).reset(summary.killed);
  if (const auto *declarations = dyn_cast<DeclStmt>(leaf))
    for (const Decl *declaration : declarations->decls())
      if (const auto *variable = dyn_cast<VarDecl>(declaration)) {
        for (const VariableArrayType *array : variableArraysIn(variable->getType()))
          summary.read |= mentionedIn(array->getSizeExpr());
        insert(summary.killed, indexOf(variable));
      }
}

void Liveness::widen(const Stmt *point, const Set &live) {
  Set &known = liveAt[point];
  widened = widened || live.test(known);
  known |= live;
}

Liveness::Set Liveness::beforeLeaf(const Stmt *leaf, Set live) {
  if (leaf == nullptr)
    return live;
  const auto [entry, isNew] = summaries.try_emplace(leaf);
  if (isNew)
    summarize(leaf, entry->second);
  return live.reset(entry->second.killed) |= entry->second.read;
}

Liveness::Set Liveness::beforeLoop(const Stmt *loop, const Set &after) {
  const LoopParts parts = partsOfLoop(loop);
  const auto beforeTest = [&](Set live) {
    return beforeLeaf(parts.conditionVariable, beforeLeaf(parts.condition, live |= after));
  };
  Set next = beforeLeaf(parts.increment, liveAt.lookup(loop));
  if (parts.testsLast)
    next = beforeTest(next);
  Set live = beforeLeaf(parts.element, before(parts.body, next, {after, next}));
  if (!parts.testsLast)
    live = beforeTest(live);
  widen(loop, live);
  for (const Stmt *start : llvm::reverse(parts.start))
    live = beforeLeaf(start, live);
  return live;
}

Liveness::Set Liveness::beforeSwitch(const SwitchStmt *choice, const Set &after,
                                     const Jumps &jumps) {
  before(choice->getBody(), after, {after, jumps.continued});
  Set live = after;
  for (const SwitchCase *label = choice->getSwitchCaseList(); label != nullptr;
       label = label->getNextSwitchCase())
    live |= liveAt.lookup(label);
  live = beforeLeaf(choice->getConditionVariableDeclStmt(), beforeLeaf(choice->getCond(), live));
  return beforeLeaf(choice->getInit(), live);
}

Liveness::Set Liveness::before(const Stmt *statement, Set live, const Jumps &jumps) {
  if (statement == nullptr)
    return live;
  liveAfter[statement] = live;
  live = beforeAny(statement, std::move(live), jumps);
  return liveBefore[statement] = live;
}

Liveness::Set Liveness::beforeAny(const Stmt *statement, Set live, const Jumps &jumps) {
  if (isLoop(statement))
    return beforeLoop(statement, live);
  if (const auto *choice = dyn_cast<SwitchStmt>(statement))
    return beforeSwitch(choice, live, jumps);
  if (const auto *block = dyn_cast<CompoundStmt>(statement)) {
    for (const Stmt *child : llvm::reverse(block->body()))
      live = before(child, live, jumps);
    return live;
  }
  if (const auto *branch = dyn_cast<IfStmt>(statement)) {
    live = before(branch->getThen(), live, jumps) |= before(branch->getElse(), live, jumps);
    live = beforeLeaf(branch->getConditionVariableDeclStmt(), beforeLeaf(branch->getCond(), live));
    return beforeLeaf(branch->getInit(), live);
  }
  if (const Stmt *labelled = afterLabel(statement)) {
    live = before(labelled, live, jumps);
    widen(statement, live);
    return live;
  }
  if (const auto *attributed = dyn_cast<AttributedStmt>(statement))
    return before(attributed->getSubStmt(), live, jumps);
  if (const auto *attempt = dyn_cast<CXXTryStmt>(statement)) {
    for (unsigned index = 0; index < attempt->getNumHandlers(); ++index)
      alwaysLive |= before(attempt->getHandler(index)->getHandlerBlock(), live, jumps);
    return before(attempt->getTryBlock(), live, jumps);
  }
  if (const auto *directive = dyn_cast<OMPExecutableDirective>(statement)) {
    // What it assigns may be a private copy, so it kills nothing.
    live |= before(directedStatement(directive), live, jumps);
    for (const OMPClause *clause : directive->clauses())
      if (!isa<OMPPrivateClause>(clause))
        for (const Stmt *operand : clause->children())
          live |= mentionedIn(operand);
    return live;
  }
  if (const auto *jump = dyn_cast<GotoStmt>(statement))
    return liveAt.lookup(jump->getLabel()->getStmt());
  if (isa<BreakStmt, ContinueStmt>(statement))
    return isa<BreakStmt>(statement) ? jumps.broken : jumps.continued;
  return beforeLeaf(statement, isa<ReturnStmt>(statement) ? Set() : live);
}

} // namespace looplift::frontend::lower
