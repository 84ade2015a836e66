#include "frontend/lower/Knowledge.h"

#include "frontend/lower/Constants.h"

namespace looplift::frontend::lower {

using namespace clang;

namespace {

/// The same in every unit, and with or without `noexcept`.
std::string signatureOf(QualType function) {
  const auto spell = [](QualType type) {
    return type.getCanonicalType().getUnqualifiedType().getAsString();
  };
  std::string signature = spell(function->castAs<FunctionType>()->getReturnType());
  if (const auto *prototype = function->getAs<FunctionProtoType>())
    for (const QualType parameter : prototype->param_types())
      signature += "," + spell(parameter);
  return signature;
}

} // namespace

const Liveness &Knowledge::livenessIn(const FunctionDecl *function) {
  return liveness.try_emplace(function, function).first->second;
}

const std::optional<Object> &Knowledge::constantValueOf(const VarDecl *variable) {
  const auto [entry, isNew] = constants.try_emplace(variable);
  if (isNew)
    entry->second = constantObject(program.definitionOf(variable));
  if (isNew && !entry->second)
    entry->second = constantObject(variable);
  return entry->second;
}

void Knowledge::findAddressesTaken(const Stmt *root) {
  llvm::DenseSet<const Stmt *> called;
  explore(root, [&](const Stmt *node) {
    if (const auto *call = dyn_cast<CallExpr>(node))
      called.insert(call->getCallee()->IgnoreParenImpCasts());
    const auto *name = dyn_cast<DeclRefExpr>(node);
    const auto *function = name != nullptr ? dyn_cast<FunctionDecl>(name->getDecl()) : nullptr;
    if (function == nullptr || called.contains(node))
      return true;
    auto &known = addressesBySignature[signatureOf(function->getType())];
    const FunctionDecl *definition = program.definitionOf(function);
    const auto isSame = [&](const FunctionDecl *other) {
      return definition != nullptr ? program.definitionOf(other) == definition
                                   : program.linkageName(other) == program.linkageName(function);
    };
    if (llvm::none_of(known, isSame))
      known.push_back(function);
    return true;
  });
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
  if (!std::exchange(addressesFound, true)) {
    for (const FunctionDecl *function : program.userFunctions())
      for (const Stmt *root : codeOf(function))
        findAddressesTaken(root);
    for (const VarDecl *global : program.userGlobals())
      findAddressesTaken(global->getInit());
  }
  return addressesBySignature[signatureOf(type)];
}

} // namespace looplift::frontend::lower
