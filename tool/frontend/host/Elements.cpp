#include "frontend/host/Elements.h"

#include "frontend/parse/Syntax.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtOpenMP.h>

using namespace clang;

namespace looplift::frontend {
namespace {

constexpr unsigned SubscriptBits = 16;

/// The variable whose value it is, or null.
const Decl *loadedBy(const Stmt *node) {
  const auto *load = dyn_cast<ImplicitCastExpr>(node);
  const auto *name = load && load->getCastKind() == CK_LValueToRValue
                         ? dyn_cast<DeclRefExpr>(load->getSubExpr()->IgnoreParens())
                         : nullptr;
  return name ? name->getDecl() : nullptr;
}

/// Without the conversions that stay within the object.
const Expr *withinObject(const Expr *expression) {
  expression = expression->IgnoreParens();
  const auto *conversion = dyn_cast<ImplicitCastExpr>(expression);
  return conversion && conversion->getCastKind() == CK_NoOp ? withinObject(conversion->getSubExpr())
                                                            : expression;
}

} // namespace

Elements::Elements(const FunctionDecl *function) : function(function) {
  if (!function)
    return;
  for (const ParmVarDecl *parameter : function->parameters())
    if (!parameter->getType().isVolatileQualified() && !parameter->isParameterPack())
      steady.insert(parameter);
  for (const Stmt *code : codeOf(function))
    explore(code, [&](const Stmt *node) {
      // A clause may change a variable without any sign in the statement.
      if (isa<OMPExecutableDirective>(node))
        steady.clear();
      if (const auto *name = dyn_cast<DeclRefExpr>(node);
          name && !name->getDecl()->getType()->isReferenceType())
        steady.erase(name->getDecl());
      return !loadedBy(node);
    });
}

std::optional<ir::Element> Elements::around(const Expr *lvalue) const {
  lvalue = withinObject(lvalue);
  if (const auto *name = dyn_cast<DeclRefExpr>(lvalue);
      name && steady.contains(name->getDecl()) && name->getDecl()->getType()->isReferenceType())
    return make("__builtin_addressof(" + name->getDecl()->getNameAsString() + ")", name->getType(),
                0);
  if (const auto *member = dyn_cast<MemberExpr>(lvalue)) {
    const auto *field = dyn_cast<FieldDecl>(member->getMemberDecl());
    if (!field || field->getType()->isReferenceType())
      return std::nullopt;
    return member->isArrow() ? at(member->getBase(), 0) : around(member->getBase());
  }
  if (const auto *target = dyn_cast<UnaryOperator>(lvalue);
      target && target->getOpcode() == UO_Deref)
    return at(target->getSubExpr(), 0);
  const auto *element = dyn_cast<ArraySubscriptExpr>(lvalue);
  const auto index = element && function
                         ? element->getIdx()->getIntegerConstantExpr(function->getASTContext())
                         : std::nullopt;
  if (!index || index->isNegative() || !index->isIntN(SubscriptBits))
    return std::nullopt;
  return at(element->getBase(), index->getExtValue());
}

std::optional<ir::Element> Elements::at(const Expr *pointer, std::int64_t index) const {
  pointer = withinObject(pointer);
  if (!function || !pointer->getType()->isPointerType())
    return std::nullopt;
  const QualType target = pointer->getType()->getPointeeType();
  if (isa<CXXThisExpr>(pointer))
    return make("this", target, index);
  if (const Decl *variable = loadedBy(pointer);
      variable && steady.contains(variable) &&
      !cast<VarDecl>(variable)->getType()->isReferenceType())
    return make(cast<VarDecl>(variable)->getNameAsString(), target, index);
  const auto *decay = dyn_cast<ImplicitCastExpr>(pointer);
  const ConstantArrayType *array =
      decay && decay->getCastKind() == CK_ArrayToPointerDecay
          ? function->getASTContext().getAsConstantArrayType(decay->getSubExpr()->getType())
          : nullptr;
  return array && index < array->getSExtSize() ? around(decay->getSubExpr()) : std::nullopt;
}

std::optional<ir::Element> Elements::make(std::string base, QualType type,
                                          std::int64_t index) const {
  if (type->isIncompleteType() || !type->isObjectType() || type->isVariablyModifiedType())
    return std::nullopt;
  return ir::Element{std::move(base), index,
                     function->getASTContext().getTypeSizeInChars(type).getQuantity()};
}

} // namespace looplift::frontend
