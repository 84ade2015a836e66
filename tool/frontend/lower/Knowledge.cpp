#include "frontend/lower/Knowledge.h"

#include "frontend/Declarations.h"
#include "frontend/Syntax.h"
#include "frontend/lower/Constants.h"

namespace looplift::frontend::lower {

using namespace clang;

namespace {

/// The same in every unit.
std::string spellingOf(QualType function) {
  const QualType result = function->castAs<FunctionType>()->getReturnType();
  return result.getCanonicalType().getUnqualifiedType().getAsString() + signatureOf(function);
}

/// `cells` in `cells[i].weight[j]`.
const Expr *enclosingObject(const Expr *lvalue) {
  lvalue = lvalue->IgnoreParens();
  if (const auto *access = dyn_cast<MemberExpr>(lvalue); access != nullptr && !access->isArrow())
    return enclosingObject(access->getBase());
  const auto *element = dyn_cast<ArraySubscriptExpr>(lvalue);
  const auto *decay = element != nullptr ? dyn_cast<ImplicitCastExpr>(element->getBase()) : nullptr;
  return decay != nullptr && decay->getCastKind() == CK_ArrayToPointerDecay
             ? enclosingObject(decay->getSubExpr())
             : lvalue;
}

} // namespace

const Liveness &Knowledge::livenessIn(const FunctionDecl *function) {
  return liveness.try_emplace(function, function).first->second;
}

bool Knowledge::keepsItsValue(const VarDecl *variable) {
  const QualType type = variable->getType();
  if (variable->getASTContext().getBaseElementType(type).isConstQualified())
    return true;
  // Unseen code may write a global that it can name. A plain scalar makes as good an input.
  const bool isHidden = variable->isLocalVarDecl() ? !variable->hasExternalStorage()
                                                   : !variable->isExternallyVisible();
  if (!isHidden || variable->hasAttrs() || variable->getAnyInitializer() == nullptr ||
      !(type->isArrayType() || variable->isStaticLocal()) ||
      !type.isTriviallyCopyableType(variable->getASTContext()))
    return false;
  survey();
  return !written.contains(variable->getCanonicalDecl());
}

const std::optional<Object> &Knowledge::constantValueOf(const VarDecl *variable) {
  const auto [entry, isNew] = constants.try_emplace(variable);
  if (isNew)
    for (const VarDecl *each : {program.definitionOf(variable), variable})
      if (!entry->second && keepsItsValue(each))
        entry->second = constantObject(each);
  return entry->second;
}

void Knowledge::noteAddressTaken(const FunctionDecl *function) {
  auto &known = addressesBySignature[spellingOf(function->getType())];
  const FunctionDecl *definition = program.definitionOf(function);
  const auto isSame = [&](const FunctionDecl *other) {
    return definition != nullptr ? program.definitionOf(other) == definition
                                 : program.linkageName(other) == program.linkageName(function);
  };
  if (llvm::none_of(known, isSame))
    known.push_back(function);
}

void Knowledge::survey(const Stmt *root) {
  // Names that are only called or read.
  llvm::DenseSet<const Stmt *> harmless;
  explore(root, [&](const Stmt *node) {
    const auto *name = dyn_cast<DeclRefExpr>(node);
    if (const auto *call = dyn_cast<CallExpr>(node))
      harmless.insert(call->getCallee()->IgnoreParenImpCasts());
    else if (const auto *read = dyn_cast<CastExpr>(node);
             read != nullptr && read->getCastKind() == CK_LValueToRValue)
      harmless.insert(enclosingObject(read->getSubExpr()));
    if (name == nullptr || harmless.contains(name) || name->isNonOdrUse() == NOUR_Unevaluated)
      return true;
    if (const auto *function = dyn_cast<FunctionDecl>(name->getDecl()))
      noteAddressTaken(function);
    else
      written.insert(name->getDecl()->getCanonicalDecl());
    return true;
  });
}

void Knowledge::survey() {
  if (std::exchange(isSurveyed, true))
    return;
  for (const FunctionDecl *function : program.userBodies())
    for (const Stmt *root : codeOf(function))
      survey(root);
  for (const VarDecl *global : program.userGlobals())
    survey(global->getInit());
}

llvm::ArrayRef<const CXXRecordDecl *> Knowledge::concreteClasses() {
  if (classes.empty())
    for (const FunctionDecl *function : program.userFunctions())
      if (const auto *method = dyn_cast<CXXMethodDecl>(function);
          method != nullptr && method->isVirtual() && !method->getParent()->isAbstract())
        classes.insert(method->getParent());
  return classes.getArrayRef();
}

llvm::ArrayRef<const FunctionDecl *> Knowledge::addressTaken(QualType type) {
  survey();
  return addressesBySignature[spellingOf(type)];
}

} // namespace looplift::frontend::lower
