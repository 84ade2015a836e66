// Conversions, written or implied.
#include "frontend/lower/Lowering.h"
#include "frontend/lower/values/Constants.h"

namespace looplift::frontend::lower {

using namespace clang;

Value Lowering::valueIn(const Expr *lvalue) {
  const Deeper deeper(*this);
  lvalue = unwrapped(lvalue);
  if (const auto *ternary = dyn_cast<ConditionalOperator>(lvalue))
    return choose(ternary, [this](const Expr *arm) { return valueIn(arm); });
  return read(place(lvalue), lvalue->getType());
}

Value Lowering::convert(const Value &value, QualType type) {
  if (const auto part = complexPartType(context(), type); part && value.number)
    return {ir::convert(*part, value.number),
            value.imaginary ? ir::convert(*part, value.imaginary) : ir::zero(*part)};
  const ir::Type scalar = typeOf(type);
  if (scalar == ir::Type::Bool)
    return truth(value);
  if (scalar == ir::Type::Pointer ? !value.place : !value.number)
    refuseType(nullptr, type);
  return value.place ? value : ir::convert(scalar, value.number);
}

Place Lowering::castAlongBases(const CastExpr *expr) {
  const bool isUp = expr->getCastKind() != CK_BaseToDerived;
  const QualType type = (isUp ? expr->getSubExpr() : expr)->getType();
  const CXXRecordDecl *derived =
      type->isPointerType() ? type->getPointeeCXXRecordDecl() : type->getAsCXXRecordDecl();
  std::int64_t offset = 0;
  for (const CXXBaseSpecifier *step : expr->path()) {
    if (step->isVirtual())
      refuse(expr, ir::Reason::UnsupportedType, "uses a virtual base class");
    const CXXRecordDecl *base = step->getType()->getAsCXXRecordDecl();
    offset += offsetOfBase(derived, base);
    derived = base;
  }
  const Place object = place(expr->getSubExpr());
  Place moved = member(object, isUp ? offset : -offset, "");
  if (offset == 0 || !type->isPointerType() || expr->getCastKind() == CK_UncheckedDerivedToBase ||
      isa<CXXThisExpr>(expr->getSubExpr()->IgnoreParenImpCasts()))
    return moved;
  return choice(truth(object), moved, nullPlace());
}

ir::Expr Lowering::addressAsNumber(const Place &pointer) {
  // Libraries assert that their objects are aligned. Any aligned address of its own will serve.
  if (!frame().isUserCode && pointer.object != nullptr &&
      pointer.object->born != Code::beforeRegion && !pointer.object->isAllocated)
    return ir::binary(ir::Op::Add, byteOffset(pointer),
                      count(pointer.object->born * maxObjectBytes));
  return ir::convert(ir::Type::U64, pointers.address(pointer));
}

Value Lowering::cast(const CastExpr *expr) {
  const Expr *operand = expr->getSubExpr();
  const QualType type = expr->getType();
  if (const auto *written = dyn_cast<ExplicitCastExpr>(expr))
    bindBounds(written->getTypeAsWritten());
  switch (expr->getCastKind()) {
  case CK_LValueToRValue:
    return valueIn(operand);
  case CK_NoOp:
  case CK_LValueBitCast:
  case CK_FunctionToPointerDecay:
  case CK_BuiltinFnToFnPtr:
  case CK_UserDefinedConversion:
    return evaluate(operand);
  case CK_BitCast:
    if (operand->getType()->isVectorType())
      refuseType(expr, operand->getType());
    if (Place block = allocation(expr))
      return block;
    return convert(evaluate(operand), type);
  case CK_ArrayToPointerDecay: {
    const Place array = place(operand);
    return isAll(array, Place::Kind::Memory) ? array
                                             : firstElement(array, bytesOf(type->getPointeeType()));
  }
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
  case CK_BaseToDerived:
    return castAlongBases(expr);
  case CK_NullToPointer:
    return nullPlace();
  case CK_ToVoid:
    discard(operand);
    return {};
  case CK_PointerToIntegral:
    return ir::convert(typeOf(type), addressAsNumber(place(operand)));
  case CK_LValueToRValueBitCast:
    return read(place(operand), type);
  case CK_FloatingCast:
  case CK_FloatingToIntegral:
    // The limits of <cfloat> are written as long double.
    if (!scalarType(context(), operand->getType()))
      if (const ir::Expr constant = constantNumber(context(), expr))
        return constant;
    if (!frame().extended.empty() && isExtended(context(), operand->getType()))
      return narrowed(extendedValue(operand), expr, type);
    [[fallthrough]];
  case CK_IntegralCast:
  case CK_IntegralToFloating:
  case CK_IntegralToBoolean:
  case CK_FloatingToBoolean:
  case CK_PointerToBoolean:
  case CK_FloatingRealToComplex:
  case CK_FloatingComplexCast:
  case CK_FloatingComplexToReal:
  case CK_FloatingComplexToBoolean:
  case CK_IntegralComplexToFloatingComplex:
    return convert(evaluate(operand), type);
  case CK_AtomicToNonAtomic:
  case CK_NonAtomicToAtomic:
    refuse(expr, ir::Reason::Volatile, "accesses an atomic object");
  default:
    refuse(expr, ir::Reason::UnsupportedConstruct,
           std::string("holds a conversion that is not translated (") + expr->getCastKindName() +
               ")");
  }
}

} // namespace looplift::frontend::lower
