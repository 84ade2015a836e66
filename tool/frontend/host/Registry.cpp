#include "frontend/host/Registry.h"

#include "frontend/host/Libraries.h"
#include "frontend/host/Values.h"
#include "frontend/parse/Declarations.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/StmtCXX.h>
#include <clang/Basic/Builtins.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/Support/Path.h>

using namespace clang;

namespace looplift::frontend {
namespace {

std::string nameOf(const FunctionDecl *function) {
  std::string name = function->getNameAsString();
  if (isa<CXXConstructorDecl, CXXDestructorDecl>(function))
    name = name.substr(0, name.find('<'));
  if (function->isExternC())
    return name;
  for (const DeclContext *outer = function->getDeclContext(); outer; outer = outer->getParent())
    if (isa<NamespaceDecl, RecordDecl>(outer) && !outer->isInlineNamespace() &&
        cast<NamedDecl>(outer)->getIdentifier())
      name.insert(0, cast<NamedDecl>(outer)->getName().str() + "::");
  return name;
}

bool overridesLibrary(const CXXMethodDecl *method, const Program &program) {
  return llvm::any_of(method->overridden_methods(), [&](const CXXMethodDecl *base) {
    return !program.isUserCode(base) || overridesLibrary(base, program);
  });
}

bool isPureBuiltin(const FunctionDecl *function) {
  const Builtin::Context &builtins = function->getASTContext().BuiltinInfo;
  const unsigned builtin = function->getBuiltinID();
  return builtin != 0 &&
         (builtins.isConst(builtin) || builtins.isConstWithoutErrnoAndExceptions(builtin) ||
          builtins.isConstWithoutExceptions(builtin));
}

bool handsOutCode(const FunctionDecl *function) {
  const auto *method = dyn_cast<CXXMethodDecl>(function);
  // A callback is only given to it, but whatever else a parameter points to may be filled in.
  const auto isFilled = [](const ParmVarDecl *parameter) {
    const QualType target = parameter->getType()->getPointeeType();
    return !target.isNull() && !target->isFunctionType() && leadsToCode(target);
  };
  return leadsToCode(function->getReturnType()) || llvm::any_of(function->parameters(), isFilled) ||
         (method && method->isInstance() &&
          leadsToCode(method->getFunctionObjectParameterType())) ||
         llvm::is_contained({"dlsym", "dlvsym"}, function->getNameAsString());
}

ir::HostFunction describe(const FunctionDecl *function, const Program &program) {
  const auto *method = dyn_cast<CXXMethodDecl>(function);
  const FunctionDecl *first = function->getFirstDecl();
  ir::HostFunction facts;
  facts.name = nameOf(function);
  facts.signature = signatureOf(function->getType());
  facts.parameters = function->getNumParams();
  facts.library = libraryOf(function, program);
  facts.hasBody = function->doesThisDeclarationHaveABody() || function->isDefaulted();
  facts.isUsers = facts.hasBody && program.isUserCode(function) && !function->isImplicit() &&
                  !function->isDefaulted() && !onlyComputesValues(function);
  facts.fromSystem = !program.isUserCode(first) || function->getBuiltinID() != 0;
  if (!program.isUserCode(function) || (function->isExternC() && !facts.hasBody)) {
    const SourceManager &sources = function->getASTContext().getSourceManager();
    facts.header = llvm::sys::path::filename(
        sources.getFilename(sources.getExpansionLoc(first->getLocation())));
  }
  facts.isPure = isPureBuiltin(function);
  facts.isCxx = function->getASTContext().getLangOpts().CPlusPlus;
  facts.isConstexpr = function->isConstexpr() && !(method && method->getParent()->isLambda());
  facts.isVirtual = method && method->isVirtual();
  facts.isAbstract = function->isPureVirtual();
  facts.isConstructor = isa<CXXConstructorDecl>(function);
  facts.isDestructor = isa<CXXDestructorDecl>(function);
  facts.anyArguments = function->isVariadic() || !function->hasWrittenPrototype();
  facts.handsOutCode = !facts.hasBody && handsOutCode(function);
  facts.returnsAddress =
      !function->getReturnType()->isVoidType() && !function->getReturnType()->isArithmeticType();
  facts.givesRequest = !facts.hasBody && givesRequest(function);
  facts.isCoroutine = isa_and_nonnull<CoroutineBodyStmt>(function->getBody());
  facts.runsAtExit = function->hasAttr<DestructorAttr>();
  if (facts.isUsers) {
    facts.symbol = program.linkageName(function);
    const GVALinkage linkage = function->getASTContext().GetGVALinkageForFunction(function);
    facts.isWeak = function->isWeak() || (linkage != GVA_Internal && linkage != GVA_StrongExternal);
    facts.hooksLibrary = method ? overridesLibrary(method, program) && !facts.isDestructor
                                : function->isReplaceableGlobalAllocationFunction() ||
                                      (function->getBuiltinID() != 0 && !facts.isPure);
  }
  return facts;
}

} // namespace

std::size_t Registry::calleeIndex(const FunctionDecl *function) {
  const FunctionDecl *definition = program.definitionOf(function);
  return bodyIndex(definition ? definition : function->getMostRecentDecl());
}

std::size_t Registry::bodyIndex(const FunctionDecl *function) {
  const auto [entry, isNew] = indices.try_emplace(function, functions.size());
  if (isNew) {
    declarations.push_back(function);
    functions.push_back(describe(function, program));
    functions.back().recyclesMemory = allocations.recycles(function);
  }
  return entry->second;
}

std::size_t Registry::addStartup(const std::string &name) {
  declarations.push_back(nullptr);
  functions.push_back({.name = name, .hasBody = true, .isStartup = true, .statements = {{}}});
  return functions.size() - 1;
}

unsigned Registry::variableIndex(const VarDecl *variable) {
  variable = program.definitionOf(variable);
  const auto [entry, isNew] = indices.try_emplace(variable, variables.size());
  if (isNew) {
    const QualType type = variable->getType();
    variables.push_back(
        {.name = variable->getNameAsString(),
         .symbol = variable->hasGlobalStorage() ? program.linkageName(variable) : "",
         .types = types.own(type),
         .isUsers = program.isUserCode(variable),
         .isStandard =
             !program.isUserCode(variable) && libraryOf(variable, program) != ir::Library::Other,
         .global = variable->hasGlobalStorage(),
         .external = variable->isExternallyVisible(),
         .scalar = type->isScalarType(),
         .isFlag = isFlag(type),
         .holdsArray = variable->hasLocalStorage() && holdsArray(type),
         .hasDestructor =
             type.isDestructedType() != QualType::DK_none || variable->hasAttr<CleanupAttr>()});
    if (variable->hasExternalStorage() && !variable->hasDefinition() &&
        libraryOf(variable, program) == ir::Library::Other && !type.isConstQualified())
      sharesAddresses = true;
  }
  return entry->second;
}

unsigned Registry::variableIndex(const FieldDecl *flag) {
  const auto [entry, isNew] = indices.try_emplace(flag, variables.size());
  if (isNew)
    variables.push_back({.name = flag->getNameAsString(), .global = true, .isFlag = true});
  return entry->second;
}

void Registry::notePun(const ir::Pun &pun) {
  if (pun.from != pun.to && !llvm::is_contained(puns, pun))
    puns.push_back(pun);
}

} // namespace looplift::frontend
