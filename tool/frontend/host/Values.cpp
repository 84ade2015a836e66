#include "frontend/host/Values.h"

#include "frontend/parse/Syntax.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>

using namespace clang;

namespace looplift::frontend {
namespace {

/// A guard on an operand moves all of it.
constexpr std::int64_t LargestValue = 256;
constexpr int DeepestCall = 4;

/// Characters may be the bytes of anything.
bool isValue(QualType type, const ASTContext &context) {
  type = context.getBaseElementType(type.getNonReferenceType());
  if (type.isVolatileQualified() || type->isDependentType() || type->isIncompleteType())
    return false;
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (!record)
    return type->isBooleanType() ||
           (type->isArithmeticType() && context.getTypeSizeInChars(type).getQuantity() > 1);
  return !record->isUnion() && !record->isLambda() && !record->isDynamicClass() &&
         !record->hasMutableFields() &&
         context.getTypeSizeInChars(type).getQuantity() <= LargestValue &&
         llvm::all_of(
             record->bases(),
             [&](const CXXBaseSpecifier &base) { return isValue(base.getType(), context); }) &&
         llvm::all_of(record->fields(), [&](const FieldDecl *field) {
           const ConstantArrayType *array = context.getAsConstantArrayType(field->getType());
           return !field->getType()->isReferenceType() && isValue(field->getType(), context) &&
                  (!field->getType()->isArrayType() || (array && array->getZExtSize() > 1));
         });
}

bool qualifies(const FunctionDecl *function, int depth);

/// As `sqrt` is.
bool isLibrarysArithmetic(const FunctionDecl *callee) {
  const auto isNumber = [](const ParmVarDecl *one) { return one->getType()->isArithmeticType(); };
  return callee->getASTContext().getSourceManager().isInSystemHeader(callee->getLocation()) &&
         !isa<CXXMethodDecl>(callee) && callee->getNumParams() > 0 &&
         callee->getReturnType()->isArithmeticType() &&
         llvm::all_of(callee->parameters(), isNumber);
}

bool mayCall(const FunctionDecl *callee, int depth) {
  return callee && (callee->isTrivial() || isLibrarysArithmetic(callee) ||
                    (callee->getDefinition() && qualifies(callee->getDefinition(), depth + 1)));
}

bool isPlainName(const ValueDecl *named) {
  const auto *variable = dyn_cast<VarDecl>(named);
  return !variable || variable->hasLocalStorage() ||
         (variable->isConstexpr() && variable->getType()->isArithmeticType());
}

bool isPlain(const Stmt *node, const ASTContext &context, int depth) {
  if (const auto *group = dyn_cast<DeclStmt>(node))
    return llvm::all_of(group->decls(), [&](const Decl *declaration) {
      const auto *variable = dyn_cast<VarDecl>(declaration);
      return variable && variable->hasLocalStorage() && !variable->hasAttrs() &&
             isValue(variable->getType(), context);
    });
  const auto *expression = dyn_cast<Expr>(node);
  if (!expression)
    return isa<CompoundStmt, ReturnStmt, IfStmt, NullStmt>(node);
  if (const auto *conversion = dyn_cast<CastExpr>(node)) {
    const CastKind kind = conversion->getCastKind();
    if (llvm::is_contained({CK_FunctionToPointerDecay, CK_BuiltinFnToFnPtr, CK_ArrayToPointerDecay,
                            CK_NoOp, CK_DerivedToBase, CK_UncheckedDerivedToBase},
                           kind))
      return true;
    return expression->isPRValue() && isValue(expression->getType(), context);
  }
  if (const auto *name = dyn_cast<DeclRefExpr>(node))
    return isa<FunctionDecl, VarDecl, EnumConstantDecl>(name->getDecl()) &&
           isPlainName(name->getDecl());
  if (const auto *member = dyn_cast<MemberExpr>(node))
    return isPlainName(member->getMemberDecl());
  if (const auto *call = dyn_cast<CallExpr>(node))
    return mayCall(call->getDirectCallee(), depth);
  if (const auto *construction = dyn_cast<CXXConstructExpr>(node))
    return mayCall(construction->getConstructor(), depth);
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(node))
    return element->getBase()->IgnoreParenImpCasts()->getType()->isConstantArrayType();
  return isa<CXXThisExpr>(node) ||
         (isa<IntegerLiteral, FloatingLiteral, CXXBoolLiteralExpr, ParenExpr, UnaryOperator,
              BinaryOperator, ConditionalOperator, InitListExpr, ImplicitValueInitExpr,
              CXXScalarValueInitExpr, ExprWithCleanups, MaterializeTemporaryExpr,
              CXXBindTemporaryExpr, CXXDefaultArgExpr, ConstantExpr, SubstNonTypeTemplateParmExpr>(
              node) &&
          isValue(expression->getType(), context));
}

bool qualifies(const FunctionDecl *function, int depth) {
  const ASTContext &context = function->getASTContext();
  const auto *method = dyn_cast<CXXMethodDecl>(function);
  const bool hasNoClone =
      isa<CXXConstructorDecl, CXXConversionDecl>(function) ||
      (function->isOverloadedOperator() && function->getOverloadedOperator() != OO_Call);
  const QualType result = function->getReturnType();
  if (depth > DeepestCall || !hasNoClone || function->isVariadic() ||
      !(function->isInlined() || function->isTemplateInstantiation()) ||
      !(result->isVoidType() || isValue(result, context)) ||
      (method && !isValue(context.getCanonicalTagType(method->getParent()), context)) ||
      !llvm::all_of(function->parameters(), [&](const ParmVarDecl *parameter) {
        return isValue(parameter->getType(), context);
      }))
    return false;
  bool plain = true;
  for (const Stmt *code : codeOf(function))
    explore(code, [&](const Stmt *node) { return plain = plain && isPlain(node, context, depth); });
  return plain;
}

} // namespace

bool onlyComputesValues(const FunctionDecl *function) { return qualifies(function, 0); }

} // namespace looplift::frontend
