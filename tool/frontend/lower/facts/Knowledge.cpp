#include "frontend/lower/facts/Knowledge.h"

#include "frontend/lower/values/Constants.h"
#include "frontend/parse/Declarations.h"
#include "frontend/parse/Syntax.h"

namespace looplift::frontend::lower {

using namespace clang;

namespace {

/// The same in every unit.
std::string spellingOf(QualType function) {
  const QualType result = function->castAs<FunctionType>()->getReturnType();
  return result.getCanonicalType().getUnqualifiedType().getAsString() + signatureOf(function);
}

bool setsFloatingPointMode(const Stmt *node) {
  if (const auto *assembly = dyn_cast<GCCAsmStmt>(node))
    return StringRef(assembly->getAsmString()).contains_insensitive("ldmxcsr");
  const auto *name = dyn_cast<DeclRefExpr>(node);
  return name != nullptr && name->getDecl()->getIdentifier() != nullptr &&
         llvm::is_contained({"_mm_setcsr", "__builtin_ia32_ldmxcsr", "fesetenv", "fesetmode"},
                            name->getDecl()->getName());
}

} // namespace

const Liveness &Knowledge::livenessIn(const FunctionDecl *function) {
  return liveness.try_emplace(function, function).first->second;
}

const ParameterPairs &Knowledge::passedTwice() {
  if (!pairs)
    pairs = findPassedTwice(program);
  return *pairs;
}

bool Knowledge::keepsItsValue(const VarDecl *variable) {
  const QualType type = variable->getType();
  if (variable->getASTContext().getBaseElementType(type).isConstQualified())
    return true;
  // Unseen code may write a global that it can name. An integer makes as good an input, but a
  // compiler that knows a floating-point value may fold a call with it.
  const bool isHidden = variable->isLocalVarDecl() ? !variable->hasExternalStorage()
                                                   : !variable->isExternallyVisible();
  if (!isHidden || variable->hasAttrs() || variable->getAnyInitializer() == nullptr ||
      !(type->isArrayType() || variable->isStaticLocal() ||
        (type->isRealFloatingType() && variable->hasGlobalStorage())) ||
      !type.isTriviallyCopyableType(variable->getASTContext()))
    return false;
  scan();
  return !written.contains(variable->getCanonicalDecl());
}

const std::optional<Object> &Knowledge::constantValueOf(const VarDecl *variable,
                                                        const FunctionDecl *user) {
  const auto [entry, isNew] = constants.try_emplace({variable, user});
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

void Knowledge::scan(const Stmt *root) {
  // Names that are only called or read.
  llvm::DenseSet<const Stmt *> harmless;
  explore(root, [&](const Stmt *node) {
    const auto *name = dyn_cast<DeclRefExpr>(node);
    if (const auto *call = dyn_cast<CallExpr>(node))
      harmless.insert(call->getCallee()->IgnoreParenImpCasts());
    else if (const auto *read = dyn_cast<CastExpr>(node);
             read != nullptr && read->getCastKind() == CK_LValueToRValue)
      harmless.insert(enclosingObject(read->getSubExpr()));
    if (name != nullptr && name->getDecl()->getIdentifier() != nullptr)
      namesSignOfGamma = namesSignOfGamma || name->getDecl()->getName() == "signgam";
    setsMode = setsMode || setsFloatingPointMode(node);
    if (name == nullptr || harmless.contains(name) || name->isNonOdrUse() == NOUR_Unevaluated)
      return true;
    if (const auto *function = dyn_cast<FunctionDecl>(name->getDecl()))
      noteAddressTaken(function);
    else
      written.insert(name->getDecl()->getCanonicalDecl());
    return true;
  });
}

void Knowledge::scan() {
  if (std::exchange(isScanned, true))
    return;
  for (const FunctionDecl *function : program.userBodies())
    for (const Stmt *root : codeOf(function))
      scan(root);
  for (const VarDecl *global : program.userGlobals())
    scan(global->getInit());
  for (const Expr *initial : program.userDefaults())
    scan(initial);
}

bool Knowledge::usesSignOfGamma() {
  scan();
  return namesSignOfGamma;
}

bool Knowledge::mayFlush() {
  // Each of OpenMP's threads has a mode of its own, and a launch sees only one.
  if (llvm::any_of(program.contexts(), [](const ASTContext *context) {
        return context->getLangOpts().OpenMP != 0 && !context->getLangOpts().OpenMPSimd;
      }))
    return false;
  scan();
  return setsMode || llvm::any_of(program.contexts(), [&](const ASTContext *context) {
           return program.optionsOf(*context).flushesAtStart;
         });
}

void Knowledge::passRoundingToCallees(const FunctionDecl *caller) {
  const std::string rounding = options.at(caller).rounding;
  llvm::SetVector<const FunctionDecl *> reached;
  reached.insert(caller);
  for (std::size_t next = 0; next < reached.size(); ++next)
    for (const Stmt *root : codeOf(reached[next]))
      explore(root, [&](const Stmt *node) {
        const auto *call = dyn_cast<CallExpr>(node);
        const auto *construction = dyn_cast<CXXConstructExpr>(node);
        const FunctionDecl *callee = call != nullptr           ? call->getDirectCallee()
                                     : construction != nullptr ? construction->getConstructor()
                                                               : nullptr;
        const auto known = options.find(callee != nullptr ? callee->getDefinition() : nullptr);
        if (known != options.end() && known->second.rounding.empty()) {
          known->second.rounding = rounding;
          reached.insert(known->first);
        }
        return true;
      });
}

const FunctionOptions &Knowledge::optionsOf(const FunctionDecl *function) {
  const auto add = [&](const FunctionDecl *each) {
    return options.emplace(each, program.optionsOf(each->getASTContext()).of(each)).first;
  };
  if (options.empty()) {
    for (const FunctionDecl *each : program.userBodies())
      add(each);
    for (const FunctionDecl *each : program.userBodies())
      if (!options.at(each).rounding.empty())
        passRoundingToCallees(each);
  }
  const auto known = options.find(function);
  return (known != options.end() ? known : add(function))->second;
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
  scan();
  return addressesBySignature[spellingOf(type)];
}

} // namespace looplift::frontend::lower
