#include "frontend/host/Operands.h"

#include "frontend/parse/Declarations.h"

#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>

using namespace clang;

namespace looplift::frontend {
namespace {

using Kind = ir::HostArgument::Kind;

bool isPacked(const FieldDecl *field) {
  const RecordDecl *record = field->getParent();
  return field->hasAttr<PackedAttr>() || record->hasAttr<PackedAttr>() ||
         record->hasAttr<MaxFieldAlignmentAttr>();
}

/// The object that encloses an lvalue to which no pointer or reference can be made, or null.
const Expr *enclosing(const Expr *lvalue) {
  if (const auto *member = dyn_cast<MemberExpr>(lvalue)) {
    const auto *field = dyn_cast<FieldDecl>(member->getMemberDecl());
    const bool whole =
        field && (field->isBitField() || field->isAnonymousStructOrUnion() || isPacked(field));
    return whole ? member->getBase() : nullptr;
  }
  if (const auto *part = dyn_cast<UnaryOperator>(lvalue))
    return part->getOpcode() == UO_Real || part->getOpcode() == UO_Imag ? part->getSubExpr()
                                                                        : nullptr;
  const auto *lane = dyn_cast<ArraySubscriptExpr>(lvalue);
  return lane && lane->getBase()->getType()->isVectorType() ? lane->getBase() : nullptr;
}

/// The outermost union of which the lvalue is a part, or null.
const Expr *unionAround(const Expr *lvalue) {
  lvalue = lvalue->IgnoreParenImpCasts();
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(lvalue))
    return element->getBase()->IgnoreParenImpCasts()->getType()->isArrayType()
               ? unionAround(element->getBase())
               : nullptr;
  const auto *member = dyn_cast<MemberExpr>(lvalue);
  const auto *field = member ? dyn_cast<FieldDecl>(member->getMemberDecl()) : nullptr;
  if (!field)
    return nullptr;
  if (const Expr *outer = member->isArrow() ? nullptr : unionAround(member->getBase()))
    return outer;
  return field->getParent()->isUnion() ? member->getBase() : nullptr;
}

QualType objectType(const Expr *operand) {
  const QualType type = operand->getType();
  return operand->isPRValue() && type->isPointerType() ? type->getPointeeType() : type;
}

/// Looks through the copy by which an iterator or a view is passed.
const Expr *asWritten(const Expr *operand) {
  operand = operand->IgnoreImplicit();
  if (const auto *given = dyn_cast<CXXDefaultArgExpr>(operand))
    return asWritten(given->getExpr());
  const auto *copy = dyn_cast<CXXConstructExpr>(operand);
  if (copy && copy->getParenOrBraceRange().isInvalid() && copy->getNumArgs() == 1 &&
      (!cursorElement(copy->getType()).isNull() ||
       (isStringView(copy->getType()) && copy->getConstructor()->isTrivial())))
    return asWritten(copy->getArg(0));
  return operand;
}

/// Whether the text has another type than the expression, or is no expression at all.
bool isImplied(const Expr *written) {
  if (const auto *call = dyn_cast<CXXMemberCallExpr>(written))
    return isa_and_nonnull<CXXConversionDecl>(call->getDirectCallee());
  if (const auto *self = dyn_cast<CXXThisExpr>(written))
    return self->isImplicit();
  return isa<InitListExpr, CXXStdInitializerListExpr, OpaqueValueExpr, ImplicitValueInitExpr>(
             written) ||
         (isa<CXXConstructExpr>(written) && !isa<CXXTemporaryObjectExpr>(written));
}

/// A container that was built for this call, and not moved from another, or a view of a literal.
bool isFresh(const Expr *operand) {
  const auto *built = dyn_cast<CXXConstructExpr>(operand->IgnoreImplicit()->IgnoreParenCasts());
  if (built && isStringView(built->getType()))
    return built->getNumArgs() == 0 || isa<StringLiteral>(built->getArg(0)->IgnoreParenImpCasts());
  return built && !built->getConstructor()->isMoveConstructor();
}

/// std::tie(x, y)
bool tiesLocalScalars(const Expr *operand) {
  const auto *call = dyn_cast<CallExpr>(operand);
  const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
  return callee && callee->isInStdNamespace() && callee->getNameAsString() == "tie" &&
         llvm::all_of(call->arguments(), [](const Expr *tied) {
           const auto *name = dyn_cast<DeclRefExpr>(tied->IgnoreParens());
           const auto *variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
           return variable && variable->hasLocalStorage() &&
                  variable->getType()->isArithmeticType();
         });
}

} // namespace

std::optional<ir::Span> Operands::spanOf(const Expr *expression) const {
  return textless ? std::nullopt : textOf(expression, registry.program, context);
}

std::optional<ir::Handle> Operands::handleOf(const Expr *operand, bool isPointer) const {
  const Expr *written = asWritten(operand);
  if (const auto *arrow = dyn_cast<CXXOperatorCallExpr>(written);
      arrow && arrow->getOperator() == OO_Arrow) {
    if (registry.program.isUserCode(arrow->getDirectCallee()))
      return std::nullopt;
    written = asWritten(arrow->getArg(0));
  }
  const std::optional<ir::Span> span = isImplied(written) ? std::nullopt : spanOf(written);
  if (!span)
    return std::nullopt;
  return ir::Handle{*span, isPointer};
}

ir::HostAccess Operands::access(const Expr *lvalue) {
  ir::HostAccess access;
  access.origin = origins.ofObject(lvalue);
  const Expr *overlay = unionAround(lvalue);
  access.types = registry.types.own(overlay ? objectType(overlay) : lvalue->getType());
  access.bytewise = isBytewise(lvalue->getType()) && !isa<MemberExpr>(lvalue);

  const Expr *whole = lvalue;
  while (const Expr *outer = whole->isGLValue() ? enclosing(whole->IgnoreParenImpCasts()) : nullptr)
    whole = outer;
  if (whole != lvalue)
    access.types |= registry.types.own(objectType(whole));
  access.handle = handleOf(whole, whole->isPRValue());
  access.replaces = whole == lvalue && lvalue->getType()->isScalarType();
  return access;
}

ir::HostArgument Operands::argument(const Expr *operand) {
  const QualType type = operand->getType();
  if (!cursorElement(type).isNull() && (operand->isPRValue() || !type->isPointerType()))
    return cursor(operand);
  if (operand->isGLValue())
    return reference(operand);
  ir::HostArgument argument{.origin = {ir::Origin::Kind::Private}};
  if (type->isIntegralOrEnumerationType())
    argument.kind = Kind::Integer;
  else if (type->isArithmeticType())
    argument.kind = Kind::Real;
  else
    argument.reach = registry.types.reach(type);
  narrow(operand, argument.reach);
  argument.isNull =
      type->isFunctionPointerType() &&
      isa<IntegerLiteral, GNUNullExpr, CXXNullPtrLiteralExpr>(operand->IgnoreParenCasts());
  if (argument.kind == Kind::Integer || argument.reach.contents)
    argument.handle = handleOf(operand, false);
  return argument;
}

void Operands::narrow(const Expr *operand, ir::Reach &reach) {
  if (isFresh(operand))
    reach.contents = {};
  operand = operand->IgnoreImplicit();
  if (const auto *list = dyn_cast<CXXStdInitializerListExpr>(operand)) {
    const ir::Reach element = registry.types.reach(
        QualType(list->getSubExpr()->getType()->getArrayElementTypeNoTypeQual(), 0));
    reach.beyond = element.contents | element.beyond;
    reach.exclusive = element.containsNumbers ? element.contents : element.exclusive;
    reach.viewsBytes = element.viewsBytes;
  }
  if (tiesLocalScalars(operand))
    reach = {.own = reach.own};
}

ir::HostArgument Operands::object(const Expr *operand) {
  if (!operand->getType()->isPointerType())
    return reference(operand);
  ir::HostArgument argument = reference(operand);
  argument.origin = origins.ofPointee(operand);
  if (argument.handle)
    argument.handle->isPointer = true;
  return argument;
}

ir::HostArgument Operands::reference(const Expr *operand) {
  const QualType type = objectType(operand);
  ir::HostArgument argument{.kind = Kind::Reference,
                            .origin = origins.ofObject(operand),
                            .reach = registry.types.reach(type),
                            .isConst = type.isConstQualified()};
  argument.isNumber = type->isArithmeticType() || isStandard(type, "complex");
  narrow(operand, argument.reach);
  const Expr *written = operand->IgnoreParenImpCasts();
  const QualType writtenType = written->getType()->isPointerType()
                                   ? written->getType()->getPointeeType()
                                   : written->getType();
  // A class that derives from a container may hide its elements.
  if (!argument.reach.contents || !containerElement(writtenType).isNull() ||
      isStringView(writtenType))
    argument.handle = handleOf(operand, false);
  return argument;
}

ir::HostArgument Operands::cursor(const Expr *operand) {
  const QualType taken = cursorElement(operand->getType());
  const Expr *typed = operand->IgnoreParens();
  for (const CastExpr *cast = nullptr;
       (cast = dyn_cast<CastExpr>(typed)) && isBytewise(cursorElement(typed->getType())) &&
       cast->getSubExpr()->isPRValue() && !cursorElement(cast->getSubExpr()->getType()).isNull();)
    typed = cast->getSubExpr()->IgnoreParens();
  const QualType element = cursorElement(typed->getType());

  ir::HostArgument argument{.kind = Kind::Cursor,
                            .handle = handleOf(operand, true),
                            .origin = origins.ofPointee(operand),
                            .reach = registry.types.reach(element),
                            .isConst = taken.isConstQualified(),
                            .bytewise = isBytewise(element),
                            .isString = taken->isCharType(),
                            .isNull = !operand->IgnoreParenImpCasts()->getType()->isPointerType() &&
                                      isa<IntegerLiteral, GNUNullExpr, CXXNullPtrLiteralExpr>(
                                          operand->IgnoreParenImpCasts()),
                            .variable = variableOf(operand)};
  argument.takenAsBytes = isBytewise(taken);
  // C converts from `void *` unasked, so the text does not tell an element's size.
  argument.bytewise |= !argument.takenAsBytes && asWritten(operand)->getType()->isVoidPointerType();
  if (const auto *text = dyn_cast<StringLiteral>(operand->IgnoreParenImpCasts()))
    argument.literal = text->getBytes().str();
  return argument;
}

std::optional<ir::Span> Operands::variableOf(const Expr *pointer) const {
  const Expr *part = pointer->IgnoreParenCasts();
  if (const auto *address = dyn_cast<UnaryOperator>(part);
      address && address->getOpcode() == UO_AddrOf)
    part = address->getSubExpr()->IgnoreParens();
  else if (!part->getType()->isArrayType())
    return std::nullopt;
  while (const auto *element = dyn_cast<ArraySubscriptExpr>(part)) {
    part = element->getBase()->IgnoreParenImpCasts();
    if (!part->getType()->isArrayType())
      return std::nullopt;
  }
  const auto *name = dyn_cast<DeclRefExpr>(part);
  const QualType type = name ? name->getDecl()->getType() : QualType();
  if (!name || type->isReferenceType() || type->isIncompleteType() ||
      type->isVariablyModifiedType())
    return std::nullopt;
  return spanOf(name);
}

} // namespace looplift::frontend
