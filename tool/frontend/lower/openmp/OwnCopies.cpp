#include "frontend/lower/openmp/OwnCopies.h"

#include "frontend/lower/openmp/Teams.h"
#include "frontend/parse/Syntax.h"

#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtOpenMP.h>
#include <fmt/format.h>

namespace looplift::frontend::lower {

using namespace clang;
using Copies = ir::Input::Copies;

namespace {

constexpr std::int64_t mostBytesCompared = 256;

bool isMadePrivate(const Stmt *region, const Decl *variable) {
  if (region == nullptr)
    return false;
  return llvm::any_of(cast<OMPParallelDirective>(region)->clauses(), [&](const OMPClause *clause) {
    return isa<OMPPrivateClause, OMPFirstprivateClause, OMPReductionClause>(clause) &&
           llvm::any_of(clause->children(),
                        [&](const Stmt *name) { return isMentionedIn(name, variable); });
  });
}

bool isDeclaredIn(const Stmt *root, const Decl *variable) {
  bool found = false;
  explore(root, [&](const Stmt *node) {
    const auto *group = dyn_cast<DeclStmt>(node);
    found = found || (group != nullptr && llvm::is_contained(group->decls(), variable));
    return !found;
  });
  return found;
}

bool asksThreadNumber(const Stmt *root) {
  bool found = false;
  explore(root, [&](const Stmt *node) {
    const auto *call = dyn_cast<CallExpr>(node);
    const FunctionDecl *callee = call != nullptr ? call->getDirectCallee() : nullptr;
    found = found ||
            (callee != nullptr && callee->isExternC() && callee->getName() == "omp_get_thread_num");
    return !found;
  });
  return found;
}

/// The comparison would find that out in every run. This tells the report.
bool holdsThreadNumber(const FunctionDecl *function, const VarDecl *variable) {
  bool found = variable->hasInit() && asksThreadNumber(variable->getInit());
  explore(function->getBody(), [&](const Stmt *node) {
    const auto *assignment = dyn_cast<BinaryOperator>(node);
    found = found || (assignment != nullptr && assignment->getOpcode() == BO_Assign &&
                      assignment->getLHS()->getReferencedDeclOfCallee() == variable &&
                      asksThreadNumber(assignment->getRHS()));
    return !found;
  });
  return found;
}

/// An array that only one loop touches has no value that a thread could rely on.
bool isWorkArray(const Site &site, const VarDecl *variable) {
  if (!variable->getType()->isArrayType() ||
      !variable->getType().isTrivialType(variable->getASTContext()))
    return false;
  const bool isPrivate = site.region != nullptr && isNamedPrivate(site.region, variable);
  const Stmt *life = isPrivate ? directedStatement(site.region) : site.function->getBody();
  const auto *construct = dyn_cast_or_null<CXXConstructExpr>(variable->getInit());
  return (isPrivate || !variable->hasInit() ||
          (construct != nullptr && !construct->requiresZeroInitialization())) &&
         llvm::any_of(site.statements, [&](const Stmt *loop) {
           return mentionsOf(directedStatement(loop), variable).all ==
                  mentionsOf(life, variable).all;
         });
}

} // namespace

Copies copiesOf(Knowledge &knowledge, const Site &site, const ValueDecl *declaration,
                const ir::Input &input, bool isAssigned) {
  const auto *variable = dyn_cast_or_null<VarDecl>(declaration);
  if (input.exported)
    return Copies::Shared;
  if (variable == nullptr)
    return Copies::Compared;
  const auto refuse = [&](std::string_view cause) {
    return ir::Refusal{
        ir::Reason::ParallelRegion,
        knowledge.program.locate(variable->getASTContext(), site.statements[0]->getBeginLoc()),
        fmt::format(fmt::runtime(cause), variable->getNameAsString())};
  };
  const bool isMadeOwn = isMadePrivate(site.region, variable);
  const bool isPlainLocal = variable->hasLocalStorage() &&
                            variable->getParentFunctionOrMethod() == site.function &&
                            !variable->getType()->isReferenceType() && !variable->isInitCapture();
  if (isMadeOwn && !isPlainLocal)
    throw refuse("each thread has its own '{}'");
  if (!variable->hasLocalStorage() ||
      (site.region != nullptr && !isMadeOwn && !isDeclaredIn(site.region, variable)))
    return Copies::Shared;
  if (!isPlainLocal)
    return Copies::Compared;
  if (knowledge.uses.of(site.function).isExposed(variable))
    throw refuse("each thread has its own '{}', whose address is taken");
  if (isWorkArray(site, variable))
    return Copies::Unused;
  const Liveness &liveness = knowledge.livenessIn(site.function);
  const bool isChanged =
      isAssigned || llvm::any_of(site.statements, [&](const Stmt *loop) {
        const Mentions mentions = mentionsOf(loop, variable);
        return input.kind == ir::Input::Kind::Address && mentions.all != mentions.reads;
      });
  if (isChanged) {
    if (input.liveAfter || llvm::any_of(site.statements, [&](const Stmt *loop) {
          return liveness.isLiveBefore(loop, variable);
        }))
      throw refuse("each thread carries its own '{}' into the loop or out of it");
    return Copies::Unused;
  }
  if (holdsThreadNumber(site.function, variable))
    throw refuse("'{}' depends on the thread's number");
  if (input.kind != ir::Input::Kind::Address)
    return Copies::Compared;
  if (input.bytes == 0 || input.bytes > mostBytesCompared)
    throw refuse("each thread has its own '{}'");
  return Copies::Contents;
}

} // namespace looplift::frontend::lower
