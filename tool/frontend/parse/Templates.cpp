#include "frontend/parse/Templates.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/Sema/Overload.h>
#include <clang/Sema/Sema.h>
#include <llvm/ADT/StringExtras.h>

using namespace clang;

namespace looplift::frontend {
namespace {

DeclContext::lookup_result lookUp(ASTContext &context, StringRef name) {
  const DeclContext *scope = context.getTranslationUnitDecl();
  DeclContext::lookup_result found;
  for (const StringRef part : llvm::split(name, "::")) {
    if (scope == nullptr)
      return {};
    found = scope->lookup(&context.Idents.get(part));
    scope = found.find_first<NamespaceDecl>();
  }
  return found;
}

} // namespace

const FunctionDecl *instantiate(Sema &sema, StringRef name, ArrayRef<QualType> arguments,
                                SourceLocation place) {
  ASTContext &context = sema.getASTContext();
  const DeclContext::lookup_result templates = lookUp(context, name);
  if (templates.empty())
    return nullptr;
  SmallVector<Expr *> operands;
  for (const QualType type : arguments)
    operands.push_back(new (context) OpaqueValueExpr(place, type.getNonReferenceType(),
                                                     Expr::getValueKindForType(type)));
  const DiagnosticErrorTrap errors(sema.getDiagnostics());
  OverloadCandidateSet candidates(place, OverloadCandidateSet::CSK_Normal);
  for (NamedDecl *each : templates)
    if (auto *pattern = dyn_cast<FunctionTemplateDecl>(each))
      sema.AddTemplateOverloadCandidate(pattern, DeclAccessPair::make(pattern, AS_none), nullptr,
                                        operands, candidates);
  OverloadCandidateSet::iterator best = nullptr;
  if (candidates.BestViableFunction(sema, place, best) != OR_Success)
    return nullptr;
  FunctionDecl *function = best->Function;
  sema.InstantiateFunctionDefinition(place, function, /*Recursive=*/true);
  sema.PerformPendingInstantiations();
  if (errors.hasErrorOccurred())
    function->setInvalidDecl();
  return function->isInvalidDecl() || !function->hasBody() ? nullptr : function;
}

} // namespace looplift::frontend
