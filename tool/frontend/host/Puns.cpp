#include "frontend/host/Puns.h"

using namespace clang;

namespace looplift::frontend {
namespace {

/// The types at the end of any number of pointers.
ir::TypeSet behind(QualType type, Types &types) {
  ir::TypeSet found = types.own(type);
  while (!(type = cursorElement(QualType(type->getBaseElementTypeUnsafe(), 0))).isNull())
    found |= types.own(type);
  return found;
}

/// Whether the member shares its bytes with others, as a part of a union.
bool isOverlaid(const Expr *object) {
  const auto *member = dyn_cast<MemberExpr>(object->IgnoreParenImpCasts());
  const auto *field = member ? dyn_cast<FieldDecl>(member->getMemberDecl()) : nullptr;
  return field &&
         (field->getParent()->isUnion() || (!member->isArrow() && isOverlaid(member->getBase())));
}

} // namespace

ir::TypeSet erasedBy(const CastExpr *cast, Types &types) {
  const QualType from = cursorElement(cast->getSubExpr()->getType());
  const bool erases = cast->getCastKind() == CK_PointerToIntegral ||
                      (cast->getCastKind() == CK_BitCast && cast->getType()->isVoidPointerType());
  return erases && !from.isNull() && !from->isVoidType() ? behind(from, types) : ir::TypeSet();
}

std::optional<ir::Pun> punIn(const Expr *expression, Types &types, Allocations &allocations) {
  const auto *cast = dyn_cast<CastExpr>(expression);
  const CastKind kind = cast ? cast->getCastKind() : CK_NoOp;
  const bool isUntyped = kind == CK_IntegralToPointer || kind == CK_LValueToRValueBitCast ||
                         isa<VAArgExpr>(expression) ||
                         (isa<MemberExpr>(expression) && isOverlaid(expression));
  if (!isUntyped && kind != CK_BitCast && kind != CK_LValueBitCast)
    return std::nullopt;
  const auto target = [&](const Expr *side) {
    return kind == CK_LValueBitCast
               ? side->getType()
               : cursorElement(QualType(side->getType()->getBaseElementTypeUnsafe(), 0));
  };
  const QualType to = target(expression);
  if (to.isNull() || to->isVoidType() || (cast && allocations.isFresh(cast->getSubExpr())) ||
      (kind == CK_IntegralToPointer && isa<IntegerLiteral>(cast->getSubExpr()->IgnoreParenCasts())))
    return std::nullopt;
  const QualType from = isUntyped ? QualType() : target(cast->getSubExpr());
  const bool isTyped = !from.isNull() && !from->isVoidType();
  return ir::Pun{isTyped ? std::optional(behind(from, types)) : std::nullopt, behind(to, types),
                 !to.isConstQualified()};
}

} // namespace looplift::frontend
