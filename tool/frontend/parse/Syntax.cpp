#include "frontend/parse/Syntax.h"

#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>
#include <clang/AST/StmtOpenMP.h>

namespace looplift::frontend {

using namespace clang;

bool isLoop(const Stmt *statement) {
  return isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(statement);
}

LoopParts partsOfLoop(const Stmt *loop) {
  if (const auto *counted = dyn_cast<ForStmt>(loop))
    return {.start = {counted->getInit()},
            .conditionVariable = counted->getConditionVariableDeclStmt(),
            .condition = counted->getCond(),
            .body = counted->getBody(),
            .increment = counted->getInc()};
  if (const auto *range = dyn_cast<CXXForRangeStmt>(loop))
    return {.start = {range->getInit(), range->getRangeStmt(), range->getBeginStmt(),
                      range->getEndStmt()},
            .condition = range->getCond(),
            .element = range->getLoopVarStmt(),
            .body = range->getBody(),
            .increment = range->getInc()};
  if (const auto *first = dyn_cast<WhileStmt>(loop))
    return {.conditionVariable = first->getConditionVariableDeclStmt(),
            .condition = first->getCond(),
            .body = first->getBody()};
  const auto *last = cast<DoStmt>(loop);
  return {.condition = last->getCond(), .body = last->getBody(), .testsLast = true};
}

bool runsOnce(const ASTContext &context, const Stmt *statement) {
  const auto *loop = dyn_cast<DoStmt>(statement);
  Expr::EvalResult result;
  return loop != nullptr && loop->getCond()->EvaluateAsInt(result, context) &&
         result.Val.getInt() == 0;
}

const Expr *unwrapped(const Expr *expr) {
  while (true) {
    expr = expr->IgnoreParens();
    if (const auto *full = dyn_cast<FullExpr>(expr))
      expr = full->getSubExpr();
    else if (const auto *bound = dyn_cast<CXXBindTemporaryExpr>(expr))
      expr = bound->getSubExpr();
    else if (const auto *argument = dyn_cast<CXXDefaultArgExpr>(expr))
      expr = argument->getExpr();
    else if (const auto *initial = dyn_cast<CXXDefaultInitExpr>(expr))
      expr = initial->getExpr();
    else if (const auto *substituted = dyn_cast<SubstNonTypeTemplateParmExpr>(expr))
      expr = substituted->getReplacement();
    else if (const auto *rewritten = dyn_cast<CXXRewrittenBinaryOperator>(expr))
      expr = rewritten->getSemanticForm();
    else if (const auto *name = dyn_cast<PredefinedExpr>(expr);
             name != nullptr && name->getIdentKind() != PredefinedIdentKind::PrettyFunction)
      expr = name->getFunctionName();
    else
      return expr;
  }
}

const Expr *enclosingObject(const Expr *lvalue) {
  lvalue = lvalue->IgnoreParens();
  if (const auto *access = dyn_cast<MemberExpr>(lvalue); access != nullptr && !access->isArrow())
    return enclosingObject(access->getBase());
  const auto *element = dyn_cast<ArraySubscriptExpr>(lvalue);
  const auto *decay = element != nullptr ? dyn_cast<ImplicitCastExpr>(element->getBase()) : nullptr;
  return decay != nullptr && decay->getCastKind() == CK_ArrayToPointerDecay
             ? enclosingObject(decay->getSubExpr())
             : lvalue;
}

const Stmt *afterLabel(const Stmt *statement) {
  if (const auto *label = dyn_cast<LabelStmt>(statement))
    return label->getSubStmt();
  const auto *label = dyn_cast<SwitchCase>(statement);
  return label != nullptr ? label->getSubStmt() : nullptr;
}

llvm::SmallVector<const Stmt *, 8> statementsOf(const Stmt *statement) {
  if (statement == nullptr)
    return {};
  if (const auto *block = dyn_cast<CompoundStmt>(statement))
    return {block->body_begin(), block->body_end()};
  return {statement};
}

llvm::SmallVector<const Stmt *, 8> bodiesOf(const Stmt *statement) {
  if (isLoop(statement))
    return {partsOfLoop(statement).body};
  if (const auto *branch = dyn_cast<IfStmt>(statement)) {
    if (branch->getElse() == nullptr)
      return {branch->getThen()};
    return {branch->getThen(), branch->getElse()};
  }
  if (const auto *choice = dyn_cast<SwitchStmt>(statement))
    return {choice->getBody()};
  if (isa<CompoundStmt, CXXTryStmt, CXXCatchStmt>(statement))
    return {statement->child_begin(), statement->child_end()};
  return {};
}

const Stmt *directedStatement(const Stmt *directive) {
  const auto *construct = dyn_cast<OMPExecutableDirective>(directive);
  return construct != nullptr && construct->hasAssociatedStmt() ? construct->getRawStmt() : nullptr;
}

llvm::SmallVector<const Stmt *> codeOf(const FunctionDecl *function) {
  llvm::SmallVector<const Stmt *> roots;
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(function))
    for (const CXXCtorInitializer *initializer : constructor->inits())
      roots.push_back(initializer->getInit());
  roots.push_back(function->getBody());
  return roots;
}

void explore(const Stmt *root, llvm::function_ref<bool(const Stmt *)> visit) {
  llvm::SmallVector<const Stmt *, 32> pending{root};
  while (!pending.empty()) {
    const Stmt *node = pending.pop_back_val();
    if (node == nullptr || !visit(node))
      continue;
    const std::size_t earlier = pending.size();
    if (isa<OMPExecutableDirective>(node))
      pending.push_back(directedStatement(node));
    else if (const auto *argument = dyn_cast<CXXDefaultArgExpr>(node))
      pending.push_back(argument->getExpr());
    else if (const auto *initial = dyn_cast<CXXDefaultInitExpr>(node))
      pending.push_back(initial->getExpr());
    else
      llvm::append_range(pending, node->children());
    std::reverse(pending.begin() + earlier, pending.end());
  }
}

llvm::SmallVector<const VariableArrayType *, 3> variableArraysIn(QualType type) {
  llvm::SmallVector<const VariableArrayType *, 3> arrays;
  while (!type.isNull() && type->isVariablyModifiedType() &&
         !isa<TypedefType, TypeOfExprType, AutoType, DecltypeType>(type)) {
    if (const auto *array = dyn_cast<VariableArrayType>(type); array && array->getSizeExpr())
      arrays.push_back(array);
    if (const auto *array = dyn_cast<ArrayType>(type))
      type = array->getElementType();
    else if (type->getLocallyUnqualifiedSingleStepDesugaredType().getTypePtr() != type.getTypePtr())
      type = type->getLocallyUnqualifiedSingleStepDesugaredType();
    else
      type = type->getPointeeType();
  }
  return arrays;
}

} // namespace looplift::frontend
