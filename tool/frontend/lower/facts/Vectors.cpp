#include "frontend/lower/facts/Vectors.h"

#include "frontend/lower/facts/Site.h"
#include "frontend/lower/values/Types.h"
#include "frontend/parse/Declarations.h"
#include "frontend/parse/Syntax.h"

#include <clang/AST/DeclTemplate.h>

namespace looplift::frontend::lower {

using namespace clang;

namespace {

/// Null unless it is a vector with the standard allocator, whose elements are plain data.
QualType elementOf(QualType type) {
  if (!isStandard(type, "vector"))
    return {};
  const auto *vector = cast<ClassTemplateSpecializationDecl>(type->getAsRecordDecl());
  const QualType element = vector->getTemplateArgs()[0].getAsType();
  const CXXRecordDecl *record = element->getAsCXXRecordDecl();
  const bool isPlain = record == nullptr ? element->isArithmeticType() && !element->isBooleanType()
                                         : isStandard(record, "complex") ||
                                               (record->isAggregate() && record->isTrivial() &&
                                                record->hasSimpleCopyAssignment());
  return isPlain && isStandard(vector->getTemplateArgs()[1].getAsType(), "allocator") ? element
                                                                                      : QualType();
}

/// Its first member is null unless the variable is made as in `v(n)` or `v(n, 1.0)`.
FreshVector fillingOf(const VarDecl *variable) {
  const QualType type = variable->getType();
  const QualType element = elementOf(type);
  if (element.isNull() || !variable->hasLocalStorage() || type.isConstQualified() ||
      !variable->hasInit())
    return {};
  const auto *made =
      dyn_cast<CXXConstructExpr>(unwrapped(unwrapped(variable->getInit())->IgnoreParenCasts()));
  if (made == nullptr || made->getNumArgs() == 0 || !made->getArg(0)->getType()->isIntegerType() ||
      made->getConstructor()->getPrimaryTemplate() != nullptr)
    return {};
  if (made->getNumArgs() == 1 || isStandard(made->getArg(1)->getType(), "allocator"))
    return {variable};
  const Expr *value = made->getArg(1);
  return element->isArithmeticType() && value->isEvaluatable(variable->getASTContext())
             ? FreshVector{variable, value}
             : FreshVector();
}

} // namespace

bool copiesVector(const CXXConstructExpr *construction) {
  if (!construction->getConstructor()->isCopyConstructor() || construction->isElidable())
    return false;
  const Expr *source = construction->getArg(0)->IgnoreParenImpCasts();
  bool isPlain = source->isLValue();
  explore(source, [&](const Stmt *node) {
    isPlain =
        isPlain &&
        !isa<MaterializeTemporaryExpr, CXXBindTemporaryExpr, CXXDefaultArgExpr, OpaqueValueExpr>(
            node);
    return isPlain;
  });
  const auto *call = dyn_cast<CallExpr>(source);
  return isPlain && !elementOf(source->getType()).isNull() &&
         (call == nullptr || !isa_and_nonnull<CXXConversionDecl>(call->getCalleeDecl()));
}

std::vector<FreshVector> freshVectorsBefore(llvm::ArrayRef<const Stmt *> block, std::size_t at) {
  std::vector<FreshVector> found;
  for (std::size_t index = at; index > 0 && isa<DeclStmt>(block[index - 1]); --index)
    for (const Decl *member : cast<DeclStmt>(block[index - 1])->decls()) {
      const auto *variable = dyn_cast<VarDecl>(member);
      FreshVector fresh = variable != nullptr ? fillingOf(variable) : FreshVector();
      fresh.declaration = index - 1;
      if (fresh.variable != nullptr && isMentionedIn(block[at], variable) &&
          !isMentionedIn(block.slice(index - 1, at - index + 1), variable))
        found.push_back(fresh);
    }
  return found;
}

} // namespace looplift::frontend::lower
