#include "frontend/host/Fragile.h"

#include "frontend/parse/Tokens.h"

#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>

using namespace clang;

namespace looplift::frontend {
namespace {

bool isDecltypeAuto(QualType type) {
  const AutoType *deduced = type.isNull() ? nullptr : type->getContainedAutoType();
  return deduced && deduced->isDecltypeAuto();
}

/// Whether it is a temporary, or a part of one, that a reference keeps alive.
bool isKeptAlive(const Expr *object) {
  object = object->IgnoreParens();
  if (const auto *temporary = dyn_cast<MaterializeTemporaryExpr>(object))
    return temporary->getExtendingDecl() != nullptr;
  if (const auto *member = dyn_cast<MemberExpr>(object))
    return !member->isArrow() && isKeptAlive(member->getBase());
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(object))
    return isKeptAlive(element->getBase());
  if (const auto *conversion = dyn_cast<CastExpr>(object))
    return isKeptAlive(conversion->getSubExpr());
  if (const auto *choice = dyn_cast<ConditionalOperator>(object))
    return isKeptAlive(choice->getTrueExpr()) || isKeptAlive(choice->getFalseExpr());
  const auto *binary = dyn_cast<BinaryOperator>(object);
  if (binary && binary->getOpcode() == BO_PtrMemD)
    return isKeptAlive(binary->getLHS());
  return binary && binary->isCommaOp() && isKeptAlive(binary->getRHS());
}

/// The operators that a fold expression becomes all lie at its ellipsis.
bool isFolded(const Expr *expression, const ASTContext &context) {
  expression = expression->IgnoreImplicit();
  if (!isa<BinaryOperator, CXXOperatorCallExpr, CXXRewrittenBinaryOperator>(expression))
    return false;
  const SourceLocation place = expression->getExprLoc();
  return place.isValid() && StringRef(context.getSourceManager().getCharacterData(place), 1) == ".";
}

} // namespace

std::optional<ir::Span> textOf(const Expr *expression, const Program &program,
                               const ASTContext &context) {
  if (isFolded(expression, context))
    return std::nullopt;
  const SourceRange range = expression->getSourceRange();
  std::optional<ir::Span> span = program.spanOfTokens(context, range);
  if (!span && range.isValid())
    span = program.tokensOf(context).inArgument(range);
  // The compiler may have turned `a == b` into `b == a`.
  return span && span->begin < span->end ? span : std::nullopt;
}

void FragileText::keepAsSpelled(const Expr *expression, const ASTContext &context) {
  if (const std::optional<ir::Span> span = textOf(expression, program, context))
    spelled.insert(*span);
}

void FragileText::keepIfNamed(const Expr *value, bool members, const ASTContext &context) {
  if (!value)
    return;
  const Expr *written = value->IgnoreUnlessSpelledInSource();
  const auto *name = dyn_cast<DeclRefExpr>(written);
  const auto *variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
  const bool mayMove = variable && variable->hasLocalStorage() &&
                       !variable->getType()->isLValueReferenceType() &&
                       variable->getType().getNonReferenceType()->isRecordType();
  if (mayMove || (members && isa<DeclRefExpr, MemberExpr>(written))) {
    keepAsSpelled(written, context);
    keepAsSpelled(value, context);
  }
}

void FragileText::note(const Stmt *node, const FunctionDecl *function, bool isTemplate) {
  const ASTContext &context = function->getASTContext();
  if (!context.getLangOpts().CPlusPlus)
    return;
  if (const auto *exit = dyn_cast<ReturnStmt>(node))
    keepIfNamed(exit->getRetValue(), isDecltypeAuto(function->getDeclaredReturnType()), context);
  if (const auto *raise = dyn_cast<CXXThrowExpr>(node))
    keepIfNamed(raise->getSubExpr(), false, context);
  if (const auto *group = dyn_cast<DeclStmt>(node))
    for (const Decl *member : group->decls())
      if (const auto *variable = dyn_cast<VarDecl>(member);
          variable && variable->getTypeSourceInfo() &&
          isDecltypeAuto(variable->getTypeSourceInfo()->getType()))
        keepIfNamed(variable->getInit(), true, context);

  const auto *value = dyn_cast<Expr>(node);
  if (!value)
    return;
  // Another instantiation may guard what is here an object that is built in its final place.
  const bool isBuiltInPlace = isTemplate && value->isPRValue() &&
                              value->getType()->isRecordType() &&
                              !value->getType().isTriviallyCopyableType(context);
  if (isBuiltInPlace || isKeptAlive(value))
    if (const std::optional<ir::Span> span = textOf(value, program, context))
      temporaries.insert(*span);
}

void FragileText::withholdFrom(ir::HostFunction &function) const {
  const auto checkSpan = [&](std::optional<ir::Span> &span) {
    if (span && spelled.contains(*span))
      span.reset();
  };
  const auto checkHandle = [&](std::optional<ir::Handle> &handle) {
    if (handle && (spelled.contains(handle->span) || temporaries.contains(handle->span)))
      handle.reset();
  };
  for (ir::HostAccess &access : function.accesses) {
    checkHandle(access.handle);
    checkSpan(access.assignment);
  }
  for (ir::HostCall &call : function.calls) {
    checkSpan(call.span);
    for (ir::HostArgument &argument : call.arguments)
      checkHandle(argument.handle);
  }
}

} // namespace looplift::frontend
