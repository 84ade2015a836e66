#include "frontend/lower/facts/Site.h"

#include "frontend/lower/facts/Uses.h"
#include "frontend/parse/Syntax.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtOpenMP.h>
#include <clang/Basic/SourceManager.h>
#include <fmt/format.h>

namespace looplift::frontend::lower {

using namespace clang;

namespace {

const NamedDecl *lookUp(const Site &site, const NamedDecl *like) {
  for (const Visible *entry = site.visible; entry != nullptr; entry = entry->outer)
    if (entry->declaration->getDeclName() == like->getDeclName())
      return entry->declaration;
  return nullptr;
}

bool isOfPack(const ValueDecl *variable) {
  const auto *function = dyn_cast<FunctionDecl>(variable->getDeclContext());
  const FunctionDecl *pattern = function != nullptr && isa<ParmVarDecl>(variable)
                                    ? function->getTemplateInstantiationPattern()
                                    : nullptr;
  return pattern != nullptr && llvm::any_of(pattern->parameters(), [&](const ParmVarDecl *each) {
           return each->isParameterPack() && each->getDeclName() == variable->getDeclName();
         });
}

/// A local of an enclosing function, seen from the body of a lambda.
bool isSeenFromLambda(const Site &site, const ValueDecl *variable) {
  if (!isLambdaCallOperator(site.function))
    return false;
  const auto *plain = dyn_cast<VarDecl>(variable);
  if (plain != nullptr && plain->isStaticLocal())
    return isMentionedIn(site.statements, variable);
  return llvm::any_of(cast<CXXMethodDecl>(site.function)->getParent()->captures(),
                      [&](const LambdaCapture &capture) {
                        return capture.capturesVariable() && capture.getCapturedVar() == variable;
                      });
}

bool isOwnStaticMember(const Site &site, const ValueDecl *variable) {
  const auto *method = dyn_cast<CXXMethodDecl>(site.function);
  return method != nullptr && variable->getDeclContext() == method->getParent();
}

/// In every unit that holds the site's text.
bool isDeclaredBefore(const Site &site, const ValueDecl *global) {
  const SourceManager &sources = global->getASTContext().getSourceManager();
  const SourceLocation here = sources.getExpansionLoc(site.statements.front()->getBeginLoc());
  return llvm::any_of(global->redecls(), [&](const Decl *each) {
    const SourceLocation there = sources.getExpansionLoc(each->getLocation());
    return !each->getLexicalDeclContext()->isFunctionOrMethod() &&
           sources.isBeforeInTranslationUnit(there, here) &&
           (sources.isWrittenInMainFile(here) || sources.isWrittenInSameFile(here, there) ||
            isMentionedIn(site.statements, global));
  });
}

/// Whether a variable in an unnamed namespace shares its qualified name with another.
bool isAmbiguous(const ValueDecl *global) {
  const DeclContext *scope = global->getDeclContext()->getRedeclContext();
  if (!global->isInAnonymousNamespace() || !scope->isNamespace())
    return false;
  return cast<NamespaceDecl>(scope)->isAnonymousNamespace() &&
         !scope->getParent()->getRedeclContext()->lookup(global->getDeclName()).empty();
}

std::optional<std::string> addressOfFunction(const FunctionDecl *function,
                                             const std::string &name) {
  const ASTContext &context = function->getASTContext();
  if (!context.getLangOpts().CPlusPlus)
    return "(void *)" + name;
  if (function->isTemplateInstantiation())
    return std::nullopt;
  PrintingPolicy policy = context.getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  const QualType pointer =
      context.getPointerType(context.getFunctionTypeWithExceptionSpec(function->getType(), {}));
  return fmt::format("(void *)static_cast<{} >(&{})",
                     pointer.getCanonicalType().getAsString(policy), name);
}

ir::Export exportAt(const Program &program, const NamedDecl *declaration, std::string address) {
  const unsigned unit = program.unitOf(declaration->getASTContext());
  return {unit,
          fmt::format("looplift_address_{}_{}_{}", std::string_view(declaration->getName()), unit,
                      declaration->getCanonicalDecl()->getLocation().getRawEncoding()),
          std::move(address)};
}

/// Whether the unit has included <typeinfo>, as most standard headers do.
bool allowsTypeid(ASTContext &context) {
  const auto isComplete = [](const NamedDecl *each) {
    return isa<TagDecl>(each) && cast<TagDecl>(each)->getDefinition() != nullptr;
  };
  const auto *library = context.getTranslationUnitDecl()
                            ->lookup(&context.Idents.get("std"))
                            .find_first<NamespaceDecl>();
  return context.getLangOpts().RTTI && library != nullptr &&
         llvm::any_of(library->lookup(&context.Idents.get("type_info")), isComplete);
}

/// Under `default(none)`, the text of an OpenMP region may name only what its clauses list.
bool listsItsVariables(const Stmt *region) {
  const auto *directive = dyn_cast_or_null<OMPExecutableDirective>(region);
  const auto *clause = directive ? directive->getSingleClause<OMPDefaultClause>() : nullptr;
  return clause != nullptr && clause->getDefaultKind() == llvm::omp::OMP_DEFAULT_none;
}

} // namespace

bool isMentionedIn(llvm::ArrayRef<const Stmt *> statements, const Decl *declaration) {
  bool found = false;
  for (const Stmt *statement : statements)
    explore(statement, [&](const Stmt *node) {
      const auto *name = dyn_cast<DeclRefExpr>(node);
      found = found || (name != nullptr && declaresSameEntity(name->getDecl(), declaration));
      return !found;
    });
  return found;
}

std::optional<std::string> qualifiedName(const NamedDecl *declaration) {
  if (declaration->getIdentifier() == nullptr || declaration->getAccess() == AS_private ||
      declaration->getAccess() == AS_protected ||
      isa<VarTemplateSpecializationDecl, ClassTemplateSpecializationDecl>(declaration))
    return std::nullopt;
  const std::string name = declaration->getName().str();
  if (!declaration->getASTContext().getLangOpts().CPlusPlus)
    return declaration->getDeclContext()->isFunctionOrMethod() ? std::nullopt : std::optional(name);
  const DeclContext *scope = declaration->getDeclContext()->getRedeclContext();
  while (scope->isNamespace() && cast<NamespaceDecl>(scope)->isAnonymousNamespace())
    scope = scope->getParent()->getRedeclContext();
  if (scope->isTranslationUnit())
    return "::" + name;
  const auto outer =
      isa<NamespaceDecl, RecordDecl>(scope) ? qualifiedName(cast<NamedDecl>(scope)) : std::nullopt;
  return outer ? std::optional(*outer + "::" + name) : std::nullopt;
}

std::optional<std::string> spellingAt(const Site &site, const ValueDecl *variable) {
  const ASTContext &context = site.function->getASTContext();
  const IdentifierInfo *name = variable->getIdentifier();
  if (&variable->getASTContext() != &context || name == nullptr || isOfPack(variable) ||
      ((name->hadMacroDefinition() || listsItsVariables(site.region)) &&
       !isMentionedIn(site.statements, variable)))
    return std::nullopt;
  const NamedDecl *local = lookUp(site, variable);
  if (local != nullptr ? declaresSameEntity(local, variable)
                       : isSeenFromLambda(site, variable) || isOwnStaticMember(site, variable))
    return name->getName().str();
  if ((local != nullptr && !context.getLangOpts().CPlusPlus) || isAmbiguous(variable) ||
      !isDeclaredBefore(site, variable))
    return std::nullopt;
  return qualifiedName(variable);
}

std::optional<ir::Export> exportOf(const Program &program, const ValueDecl *global) {
  const ASTContext &context = global->getASTContext();
  const auto *variable = dyn_cast<VarDecl>(global);
  const auto name = qualifiedName(global);
  const auto isAtFileScope = [](const Decl *each) {
    return !each->isImplicit() && !each->getLexicalDeclContext()->isFunctionOrMethod();
  };
  if (!name || llvm::none_of(global->redecls(), isAtFileScope) || isAmbiguous(global) ||
      (variable != nullptr && (variable->getTLSKind() != VarDecl::TLS_None ||
                               global->getIdentifier()->hadMacroDefinition())))
    return std::nullopt;
  std::optional<std::string> address;
  if (const auto *function = dyn_cast<FunctionDecl>(global))
    address = addressOfFunction(function, *name);
  else
    address = context.getLangOpts().CPlusPlus ? "(void *)__builtin_addressof(" + *name + ")"
                                              : "(void *)&" + *name;
  if (!address)
    return std::nullopt;
  return exportAt(program, global, *address);
}

std::optional<ir::Export> exportOfType(const Program &program, const CXXRecordDecl *record) {
  const auto name = qualifiedName(record);
  // A class that is never made need not define its functions, and then has no type_info.
  const auto isDefined = [&](const CXXMethodDecl *method) {
    return !method->isVirtual() || method->isPureVirtual() || method->isImplicit() ||
           program.definitionOf(method) != nullptr;
  };
  if (!name || !allowsTypeid(record->getASTContext()) ||
      !llvm::all_of(record->methods(), isDefined))
    return std::nullopt;
  return exportAt(program, record, "(void *)&typeid(" + *name + ")");
}

} // namespace looplift::frontend::lower
