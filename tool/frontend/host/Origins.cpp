#include "frontend/host/Origins.h"

#include "frontend/parse/Declarations.h"
#include "frontend/parse/Syntax.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/ExprCXX.h>
#include <llvm/Support/SaveAndRestore.h>

using namespace clang;

namespace looplift::frontend {
namespace {

using ir::Origin;

constexpr Origin unknown{Origin::Kind::Unknown};
constexpr Origin handedOut{Origin::Kind::HandedOut};
constexpr Origin unmirrored{Origin::Kind::Private};

/// An address that may have left the object it started from stays within a variable, but not within
/// what a parameter denotes.
Origin displaced(Origin origin) {
  return origin.kind == Origin::Kind::Parameter ? unknown : origin;
}

Origin join(Origin first, Origin second) {
  if (first == unmirrored || first == second)
    return second;
  if (first == handedOut || second == handedOut)
    return handedOut;
  return second == unmirrored ? first : unknown;
}

/// Also looks through the placeholder by which `a ?: b` names `a` again.
const Expr *sourceOf(const Expr *expression) {
  expression = unwrapped(expression);
  const auto *opaque = dyn_cast<OpaqueValueExpr>(expression);
  return opaque && opaque->getSourceExpr() ? sourceOf(opaque->getSourceExpr()) : expression;
}

void collectReturns(const Stmt *statement, std::vector<const Expr *> &values) {
  if (const auto *exit = dyn_cast<ReturnStmt>(statement); exit && exit->getRetValue())
    values.push_back(exit->getRetValue());
  for (const Stmt *child : statement->children())
    if (child && !isa<LambdaExpr>(child))
      collectReturns(child, values);
}

/// Whether the variable is used in any way but being read.
bool mayChange(const Stmt *statement, const VarDecl *variable) {
  const auto *load = dyn_cast<ImplicitCastExpr>(statement);
  if (load && load->getCastKind() == CK_LValueToRValue &&
      isa<DeclRefExpr>(load->getSubExpr()->IgnoreParens()))
    return false;
  if (const auto *name = dyn_cast<DeclRefExpr>(statement))
    return name->getDecl() == variable;
  return llvm::any_of(statement->children(),
                      [&](const Stmt *child) { return child && mayChange(child, variable); });
}

/// A global variable that is no reference, or a member of one.
bool namesGlobal(const Expr *object) {
  object = object->IgnoreParenImpCasts();
  if (const auto *member = dyn_cast<MemberExpr>(object))
    return !member->getMemberDecl()->getType()->isReferenceType() &&
           member->getType()->isRecordType() && namesGlobal(member->getBase());
  const auto *name = dyn_cast<DeclRefExpr>(object);
  const auto *variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
  return variable && variable->hasGlobalStorage() && variable->getType()->isRecordType();
}

bool isImmutable(const VarDecl *variable) {
  const QualType type = variable->getASTContext().getBaseElementType(variable->getType());
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  // A kernel may help to initialise a static local, or a thread's variable.
  const bool builtLate =
      (variable->isStaticLocal() || variable->getTLSKind() != VarDecl::TLS_None) && record &&
      !variable->hasConstantInitialization();
  return type.isConstQualified() && !builtLate &&
         !(record && record->hasDefinition() && record->hasMutableFields());
}

} // namespace

std::vector<const Expr *> operandsOf(const CallExpr *call) {
  std::vector<const Expr *> operands(call->arg_begin(), call->arg_end());
  const auto *method = dyn_cast_or_null<CXXMethodDecl>(call->getDirectCallee());
  if (const auto *member = dyn_cast<CXXMemberCallExpr>(call))
    operands.insert(operands.begin(), member->getImplicitObjectArgument());
  else if (!isa<CXXOperatorCallExpr>(call) || !method || method->isExplicitObjectMemberFunction())
    operands.insert(operands.begin(), nullptr);
  return operands;
}

Origin Origins::ofObject(const Expr *lvalue) {
  lvalue = sourceOf(lvalue);
  if (lvalue->isPRValue() || isa<MaterializeTemporaryExpr, StringLiteral, PredefinedExpr,
                                 CompoundLiteralExpr, CXXTypeidExpr>(lvalue))
    return unmirrored;
  if (const auto *name = dyn_cast<DeclRefExpr>(lvalue)) {
    if (const auto *variable = dyn_cast<VarDecl>(name->getDecl()))
      return ofVariable(variable, name->refersToEnclosingVariableOrCapture());
    return isa<BindingDecl>(name->getDecl()) ? unknown : unmirrored;
  }
  if (const auto *member = dyn_cast<MemberExpr>(lvalue)) {
    if (const auto *variable = dyn_cast<VarDecl>(member->getMemberDecl()))
      return ofVariable(variable, false);
    if (member->getMemberDecl()->getType()->isReferenceType())
      return unknown;
    if (isFlag(member->getMemberDecl()->getType()) && namesGlobal(member->getBase()))
      return {Origin::Kind::Variable,
              registry.variableIndex(cast<FieldDecl>(member->getMemberDecl()))};
    return member->isArrow() ? ofPointee(member->getBase()) : ofObject(member->getBase());
  }
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(lvalue))
    return element->getBase()->isGLValue() ? ofObject(element->getBase())
                                           : ofElement(element->getBase());
  if (const auto *unary = dyn_cast<UnaryOperator>(lvalue))
    return unary->getOpcode() == UO_Deref ? ofPointee(unary->getSubExpr())
                                          : ofObject(unary->getSubExpr());
  if (const auto *binary = dyn_cast<BinaryOperator>(lvalue); binary && binary->isAssignmentOp())
    return ofObject(binary->getLHS());
  return ofEither(lvalue);
}

Origin Origins::ofPointee(const Expr *pointer) {
  pointer = sourceOf(pointer);
  if (isa<CXXThisExpr>(pointer))
    return inLambda ? unknown : Origin{Origin::Kind::Parameter, 0};
  if (const auto *unary = dyn_cast<UnaryOperator>(pointer))
    return unary->getOpcode() == UO_AddrOf ? ofObject(unary->getSubExpr()) : unknown;
  if (const auto *sum = dyn_cast<BinaryOperator>(pointer); sum && sum->isAdditiveOp())
    return ofElement(sum->getLHS()->getType()->isPointerType() ? sum->getLHS() : sum->getRHS());
  return pointer->getType()->isPointerType() ? ofEither(pointer) : unknown;
}

/// The forms that objects and pointers share.
Origin Origins::ofEither(const Expr *result) {
  const auto of = [&](const Expr *part) {
    return result->isGLValue() ? ofObject(part) : ofPointee(part);
  };
  if (const auto *conversion = dyn_cast<CastExpr>(result))
    return ofCast(conversion);
  if (const auto *call = dyn_cast<CallExpr>(result))
    return ofResult(call);
  if (const auto *choice = dyn_cast<AbstractConditionalOperator>(result))
    return join(of(choice->getTrueExpr()), of(choice->getFalseExpr()));
  if (const auto *binary = dyn_cast<BinaryOperator>(result); binary && binary->isCommaOp())
    return of(binary->getRHS());
  return unknown;
}

Origin Origins::ofElement(const Expr *pointer) {
  const auto *decay = dyn_cast<CastExpr>(sourceOf(pointer));
  if (decay && decay->getCastKind() == CK_ArrayToPointerDecay) {
    // A member of no or one element is an old way to write a flexible one.
    const auto *array =
        dyn_cast<ConstantArrayType>(decay->getSubExpr()->getType()->getAsArrayTypeUnsafe());
    if (array && array->getZExtSize() > 1)
      return ofPointee(pointer);
  }
  return displaced(ofPointee(pointer));
}

Origin Origins::ofCast(const CastExpr *cast) {
  const Expr *operand = cast->getSubExpr();
  const auto same = [&] { return operand->isGLValue() ? ofObject(operand) : ofPointee(operand); };
  switch (cast->getCastKind()) {
  case CK_NullToPointer:
    return unmirrored;
  case CK_IntegralToPointer:
    return isa<IntegerLiteral>(operand->IgnoreParenCasts()) ? unmirrored : unknown;
  case CK_ArrayToPointerDecay:
    return ofObject(operand);
  case CK_NoOp:
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
  case CK_UserDefinedConversion:
    return same();
  case CK_BitCast:
  case CK_LValueBitCast:
  case CK_BaseToDerived:
    return displaced(same());
  case CK_LValueToRValue:
    break;
  default:
    return unknown;
  }
  const auto *name = dyn_cast<DeclRefExpr>(sourceOf(operand));
  const auto *parameter = name ? dyn_cast<ParmVarDecl>(name->getDecl()) : nullptr;
  if (parameter && parameter->getType()->isPointerType() &&
      !name->refersToEnclosingVariableOrCapture() && isNeverChanged(parameter))
    return {Origin::Kind::Parameter, parameter->getFunctionScopeIndex() + 1};
  return unknown;
}

Origin Origins::ofVariable(const VarDecl *variable, bool captured) {
  // A closure may keep its copy of an array on the heap.
  if (captured && !variable->getType()->isScalarType())
    return unknown;
  if (!variable->getType()->isReferenceType()) {
    if (isImmutable(registry.program.definitionOf(variable)))
      return unmirrored;
    return {Origin::Kind::Variable, registry.variableIndex(variable)};
  }
  if (const auto *parameter = dyn_cast<ParmVarDecl>(variable))
    return {Origin::Kind::Parameter, parameter->getFunctionScopeIndex() + 1};
  if (!variable->hasLocalStorage() || variable->isInitCapture() || !variable->getInit() ||
      !following.insert(variable).second)
    return unknown;
  const Origin origin = ofObject(variable->getInit());
  following.erase(variable);
  return origin;
}

Origin Origins::ofResult(const CallExpr *call) {
  const FunctionDecl *callee = call->getDirectCallee();
  const auto *method = dyn_cast_or_null<CXXMethodDecl>(callee);
  if (!callee || (method && method->isVirtual()))
    return handedOut;
  const Origin result = returnedBy(callee);
  if (result == unknown && registry.program.isUserCode(callee))
    return handedOut;
  const std::vector<const Expr *> operands = operandsOf(call);
  if (result.kind != Origin::Kind::Parameter)
    return result;
  if (result.index >= operands.size() || !operands[result.index])
    return unknown;
  const Expr *operand = operands[result.index];
  return operand->isPRValue() && operand->getType()->isPointerType() ? ofPointee(operand)
                                                                     : ofObject(operand);
}

Origin Origins::returnedBy(const FunctionDecl *function) {
  if (returnsItsArgument(function))
    return {Origin::Kind::Parameter, 1};
  if (const auto [known, isNew] = results.try_emplace(function, unknown); !isNew)
    return known->second;
  const FunctionDecl *definition = registry.program.definitionOf(function);
  std::vector<const Expr *> values;
  if (definition && definition->getBody())
    collectReturns(definition->getBody(), values);
  const llvm::SaveAndRestore within(inLambda, isLambdaCallOperator(function));
  Origin origin = values.empty() ? unknown : unmirrored;
  for (const Expr *value : values)
    origin = join(origin, value->isGLValue() ? ofObject(value) : ofPointee(value));
  return results[function] = origin;
}

bool Origins::isNeverChanged(const ParmVarDecl *parameter) {
  const auto [entry, isNew] = unchanged.try_emplace(parameter, false);
  const auto *function = dyn_cast<FunctionDecl>(parameter->getDeclContext());
  if (isNew && function && function->getBody())
    entry->second = llvm::none_of(codeOf(function),
                                  [&](const Stmt *code) { return mayChange(code, parameter); });
  return entry->second;
}

} // namespace looplift::frontend
