#include "frontend/lower/facts/Sharing.h"

#include "frontend/lower/facts/Site.h"
#include "frontend/parse/Syntax.h"

#include <clang/AST/StmtOpenMP.h>

namespace looplift::frontend::lower {

using namespace clang;

bool isSharedLoop(const Stmt *statement) {
  return isa<OMPForDirective, OMPForSimdDirective>(statement);
}

bool sharesIterations(const Stmt *statement) {
  return isSharedLoop(statement) ||
         isa<OMPParallelForDirective, OMPParallelForSimdDirective>(statement);
}

const DeclContext *ownerOf(const VarDecl *variable) {
  const DeclContext *owner = variable->getParentFunctionOrMethod();
  while (isa_and_nonnull<CapturedDecl>(owner))
    owner = owner->getParent();
  return owner;
}

bool isDeclaredIn(const Stmt *root, const Decl *variable) {
  bool found = false;
  explore(root, [&](const Stmt *node) {
    const auto *group = dyn_cast<DeclStmt>(node);
    found = found || (group != nullptr && llvm::is_contained(group->decls(), variable));
    return !found && !isa<Expr>(node);
  });
  return found;
}

bool isPrivateIn(const Stmt *directive, const Decl *variable) {
  const auto names = [&](const Stmt *name) { return isMentionedIn(name, variable); };
  const auto privatizes = [&](const OMPClause *clause) {
    return isa<OMPPrivateClause>(clause) && llvm::any_of(clause->children(), names);
  };
  return llvm::any_of(cast<OMPExecutableDirective>(directive)->clauses(), privatizes) ||
         isDeclaredIn(directive, variable);
}

Mentions mentionsOf(const Stmt *statement, const Decl *variable) {
  const auto names = [&](const Stmt *node) {
    const auto *name = dyn_cast<DeclRefExpr>(node);
    return name != nullptr && declaresSameEntity(name->getDecl(), variable);
  };
  Mentions found;
  explore(statement, [&](const Stmt *node) {
    const auto *read = dyn_cast<CastExpr>(node);
    found.all += names(node);
    found.reads += read != nullptr && read->getCastKind() == CK_LValueToRValue &&
                   names(enclosingObject(read->getSubExpr()));
    return true;
  });
  return found;
}

} // namespace looplift::frontend::lower
