#include "frontend/lower/facts/BulkOperands.h"

#include "frontend/lower/facts/Callees.h"
#include "frontend/lower/facts/Vectors.h"
#include "frontend/parse/Syntax.h"

#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>
#include <clang/AST/StmtOpenMP.h>
#include <clang/Basic/SourceManager.h>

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

/// The function that a call has chosen among its overloads, if any, and the call's arguments.
std::pair<const FunctionDecl *, llvm::ArrayRef<const Expr *>> choiceOf(const Stmt *node) {
  if (const auto *call = dyn_cast<CallExpr>(node))
    return {call->getDirectCallee(), {call->getArgs(), call->getNumArgs()}};
  if (const auto *made = dyn_cast<CXXConstructExpr>(node);
      made != nullptr && !made->getConstructor()->isCopyConstructor())
    return {made->getConstructor(), {made->getArgs(), made->getNumArgs()}};
  return {};
}

bool hasOverloadForRvalues(const DeclContext *scope, DeclarationName name) {
  const auto takesRvalue = [](const NamedDecl *each) {
    const FunctionDecl *other = each->getUnderlyingDecl()->getAsFunction();
    const auto *constructor = dyn_cast_or_null<CXXConstructorDecl>(other);
    return other != nullptr && (constructor == nullptr || !constructor->isMoveConstructor()) &&
           llvm::any_of(other->parameters(), [](const ParmVarDecl *parameter) {
             return parameter->getType()->isRValueReferenceType();
           });
  };
  return llvm::any_of(scope->getRedeclContext()->lookup(name), takesRvalue) ||
         llvm::any_of(scope->decls(), [&](const Decl *inner) {
           return isa<NamespaceDecl, LinkageSpecDecl>(inner) &&
                  hasOverloadForRvalues(cast<DeclContext>(inner), name);
         });
}

/// Whether a call might choose another function if an argument became an rvalue. Any namespace may
/// hold that one.
bool hasRival(const FunctionDecl *callee) {
  return hasOverloadForRvalues(callee->getDeclContext(), callee->getDeclName()) ||
         ((!isa<CXXMethodDecl>(callee) || callee->isOverloadedOperator()) &&
          hasOverloadForRvalues(callee->getTranslationUnitDecl(), callee->getDeclName()));
}

/// gcc expands no pack that lies within a statement expression, even one of a single element.
bool liesInPackExpansion(const FunctionDecl *function, const Expr *text) {
  const FunctionDecl *pattern = function->getTemplateInstantiationPattern();
  const SourceManager &sources = function->getASTContext().getSourceManager();
  bool found = false;
  if (pattern != nullptr && pattern->hasBody())
    explore(pattern->getBody(), [&](const Stmt *node) {
      const auto *fold = dyn_cast<CXXFoldExpr>(node);
      const Stmt *repeated =
          fold != nullptr ? fold->getPattern() : dyn_cast<PackExpansionExpr>(node);
      found = found || (repeated != nullptr &&
                        sources.isPointWithin(text->getBeginLoc(), repeated->getBeginLoc(),
                                              repeated->getEndLoc()));
      return !found;
    });
  return found;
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
                                        const FunctionDecl *function, const Stmt *whole,
                                        const Expr *own) {
  const ASTContext &context = function->getASTContext();
  std::vector<BulkOperand> found;
  if (!context.getLangOpts().CPlusPlus11)
    return found;
  auto passedOver = bodiesOf(whole);
  if (const auto *loop = dyn_cast<CXXForRangeStmt>(whole))
    llvm::append_values(passedOver, loop->getBeginStmt(), loop->getEndStmt(), loop->getCond(),
                        loop->getInc(), loop->getLoopVarStmt());
  llvm::SmallVector<std::pair<SourceRange, const FunctionDecl *>> arguments;
  // The site of a copy makes an rvalue of it.
  const auto mustStayLvalue = [&](const Expr *text) {
    return llvm::any_of(arguments, [&](const auto &argument) {
      return argument.first == text->getSourceRange() && hasRival(argument.second);
    });
  };
  explore(whole, [&](const Stmt *node) {
    if (llvm::is_contained(passedOver, node))
      return false;
    if (const auto [callee, passed] = choiceOf(node); callee != nullptr)
      for (const Expr *argument : passed)
        arguments.emplace_back(argument->getSourceRange(), callee);
    std::optional<BulkOperand> operand =
        node != own ? asOperand(libraryLoops, context, node) : std::nullopt;
    // A site is known by where its text begins.
    if (!operand || operand->text->getBeginLoc() == whole->getBeginLoc() ||
        (operand->form == ir::SiteForm::Copy && mustStayLvalue(operand->text)))
      return mayHoldOperands(context, node);
    if (!liesInPackExpansion(function, operand->text))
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
