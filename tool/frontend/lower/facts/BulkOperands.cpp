#include "frontend/lower/facts/BulkOperands.h"

#include "frontend/lower/facts/Callees.h"
#include "frontend/lower/facts/Vectors.h"
#include "frontend/parse/Syntax.h"

#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>
#include <clang/AST/StmtOpenMP.h>

namespace looplift::frontend::lower {

using namespace clang;

namespace {

bool isBulkValue(LibraryLoops &libraryLoops, const ASTContext &context, const CallExpr *call) {
  return call->isPRValue() && !call->getType()->isVoidType() &&
         (isBulkCall(context, call) ? !onlyKeepsHouse(call) : libraryLoops.isReduction(call)) &&
         !call->isEvaluatable(context);
}

/// Whether its parts are evaluated where they stand, as the program runs.
bool mayHoldOperands(const ASTContext &context, const Stmt *node) {
  if (const auto *group = dyn_cast<DeclStmt>(node))
    return llvm::all_of(group->decls(), [](const Decl *member) {
      const auto *variable = dyn_cast<VarDecl>(member);
      return variable != nullptr && variable->hasLocalStorage() && !variable->isConstexpr() &&
             !variable->getType()->isVariablyModifiedType();
    });
  if (const auto *exit = dyn_cast<ReturnStmt>(node))
    return exit->getNRVOCandidate() == nullptr;
  if (const auto *call = dyn_cast<CallExpr>(node))
    return !call->isUnevaluatedBuiltinCall(context);
  return !isa<LambdaExpr, StmtExpr, ConstantExpr, UnaryExprOrTypeTraitExpr, CXXNoexceptExpr,
              CXXTypeidExpr, GenericSelectionExpr, ChooseExpr, CXXDefaultArgExpr,
              CXXDefaultInitExpr, PseudoObjectExpr, AsmStmt, OMPExecutableDirective>(node);
}

std::optional<BulkOperand> asOperand(LibraryLoops &libraryLoops, const ASTContext &context,
                                     const Stmt *node) {
  if (const auto *call = dyn_cast<CallExpr>(node);
      call != nullptr && isBulkValue(libraryLoops, context, call))
    return BulkOperand{ir::SiteForm::Value, call, call};
  if (const auto *copy = dyn_cast<CXXConstructExpr>(node); copy != nullptr && copiesVector(copy))
    return BulkOperand{ir::SiteForm::Copy, copy, copy->getArg(0)};
  return std::nullopt;
}

} // namespace

std::vector<BulkOperand> bulkOperandsOf(const Program &program, LibraryLoops &libraryLoops,
                                        const ASTContext &context, const Stmt *whole,
                                        const Expr *own) {
  std::vector<BulkOperand> found;
  if (!context.getLangOpts().CPlusPlus11)
    return found;
  auto passedOver = bodiesOf(whole);
  if (const auto *loop = dyn_cast<CXXForRangeStmt>(whole))
    llvm::append_values(passedOver, loop->getBeginStmt(), loop->getEndStmt(), loop->getCond(),
                        loop->getInc(), loop->getLoopVarStmt());
  explore(whole, [&](const Stmt *node) {
    if (llvm::is_contained(passedOver, node))
      return false;
    std::optional<BulkOperand> operand =
        node != own ? asOperand(libraryLoops, context, node) : std::nullopt;
    // A site is known by where its text begins.
    if (!operand || operand->text->getBeginLoc() == whole->getBeginLoc())
      return mayHoldOperands(context, node);
    operand->span = program.spanOfTokens(context, operand->text->getSourceRange());
    found.push_back(*operand);
    return false;
  });
  // The expansions of a pack share their text.
  const std::vector<BulkOperand> all = found;
  for (BulkOperand &operand : found)
    if (llvm::count_if(all, [&](const BulkOperand &other) { return other.span == operand.span; }) >
        1)
      operand.span.reset();
  return found;
}

} // namespace looplift::frontend::lower
