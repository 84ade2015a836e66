#include "frontend/lower/Teams.h"

#include "frontend/Syntax.h"
#include "frontend/lower/Site.h"

#include <clang/AST/StmtOpenMP.h>

namespace looplift::frontend::lower {

using namespace clang;

namespace {

constexpr unsigned maxQueryDepth = 4;

class Team {
public:
  explicit Team(const OMPParallelDirective *region) {
    addPrivate<OMPPrivateClause>(region);
    addPrivate<OMPFirstprivateClause>(region);
  }

  /// Whether the threads do this once between them, or each to no effect on the others.
  bool shares(const Stmt *statement) {
    if (statement == nullptr)
      return true;
    if (isa<Expr>(statement))
      return changesOnlyOwn(statement);
    if (const auto *declarations = dyn_cast<DeclStmt>(statement))
      return llvm::all_of(declarations->decls(), [&](const Decl *each) {
        const auto *variable = dyn_cast<VarDecl>(each);
        if (variable != nullptr && variable->hasLocalStorage() &&
            !variable->getType()->isReferenceType())
          own.push_back(variable);
        return variable != nullptr && shares(variable->getInit());
      });
    // Each thread hands in its part of a result.
    if (isa<OMPCriticalDirective, OMPAtomicDirective>(statement))
      return llvm::any_of(
          own, [&](const Decl *each) { return isMentionedIn(directedStatement(statement), each); });
    if (isa<CompoundStmt, IfStmt, ForStmt, WhileStmt, DoStmt>(statement))
      return llvm::all_of(statement->children(), [&](const Stmt *each) { return shares(each); });
    return isa<OMPForDirective, OMPForSimdDirective, OMPBarrierDirective, OMPSingleDirective,
               OMPMasterDirective, NullStmt>(statement);
  }

private:
  template <class Clause> void addPrivate(const OMPParallelDirective *region) {
    for (const Clause *clause : region->getClausesOfKind<Clause>())
      for (const Expr *name : clause->varlist())
        own.push_back(name->getReferencedDeclOfCallee());
  }

  bool isOwn(const Expr *lvalue) const {
    const auto *name = dyn_cast<DeclRefExpr>(lvalue->IgnoreParens());
    return name != nullptr && llvm::is_contained(own, name->getDecl());
  }

  bool changesOnlyOwn(const Stmt *root, unsigned depth = 0) const {
    bool isQuiet = true;
    explore(root, [&](const Stmt *node) {
      if (const auto *infix = dyn_cast<BinaryOperator>(node);
          infix != nullptr && infix->isAssignmentOp())
        isQuiet = isQuiet && isOwn(infix->getLHS());
      else if (const auto *step = dyn_cast<UnaryOperator>(node);
               step != nullptr && step->isIncrementDecrementOp())
        isQuiet = isQuiet && isOwn(step->getSubExpr());
      else if (const auto *call = dyn_cast<CallExpr>(node))
        isQuiet = isQuiet && isQuery(call->getDirectCallee(), depth);
      return isQuiet;
    });
    return isQuiet;
  }

  /// A function that only returns something.
  bool isQuery(const FunctionDecl *function, unsigned depth) const {
    if (function == nullptr)
      return false;
    const auto statements = statementsOf(function->getBody());
    if (statements.size() == 1 && isa<ReturnStmt>(statements[0]))
      return depth < maxQueryDepth && changesOnlyOwn(statements[0], depth + 1);
    return function->getBuiltinID() != 0 &&
           llvm::all_of(function->parameters(), [](const ParmVarDecl *each) {
             return each->getType()->isArithmeticType();
           });
  }

  std::vector<const Decl *> own;
};

} // namespace

bool isSelfContainedParallelLoop(const Stmt *statement) {
  const auto *region = dyn_cast<OMPParallelDirective>(statement);
  if (region == nullptr)
    return isa<OMPParallelForDirective, OMPParallelForSimdDirective, OMPSimdDirective>(statement);
  const Stmt *body = directedStatement(region);
  return containsStatement<OMPForDirective, OMPForSimdDirective>(body) && Team(region).shares(body);
}

bool lendsItsLoops(const Stmt *statement) {
  const auto *region = dyn_cast<OMPParallelDirective>(statement);
  return region != nullptr && isSelfContainedParallelLoop(region) &&
         llvm::all_of(region->clauses(), [](const OMPClause *clause) {
           return isa<OMPPrivateClause, OMPSharedClause, OMPDefaultClause, OMPProcBindClause>(
               clause);
         });
}

bool isSharedLoop(const Stmt *statement) {
  return isa<OMPForDirective, OMPForSimdDirective>(statement);
}

} // namespace looplift::frontend::lower
