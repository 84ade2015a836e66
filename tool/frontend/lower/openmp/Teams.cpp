#include "frontend/lower/openmp/Teams.h"

#include "frontend/lower/facts/Sharing.h"
#include "frontend/lower/facts/Site.h"
#include "frontend/parse/Declarations.h"
#include "frontend/parse/Syntax.h"

#include <clang/AST/DeclOpenMP.h>
#include <clang/AST/ExprCXX.h>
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
    return isa<OMPForDirective, OMPForSimdDirective, OMPGenericLoopDirective, OMPBarrierDirective,
               OMPSingleDirective, OMPMasterDirective, NullStmt>(statement);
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
      isQuiet = isQuiet && !isa<CXXNewExpr>(node);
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
    return function->getBuiltinID() != 0 && function->getReturnType()->isArithmeticType() &&
           llvm::all_of(function->parameters(), [](const ParmVarDecl *each) {
             return each->getType()->isArithmeticType();
           });
  }

  std::vector<const Decl *> own;
};

bool changesNothing(const Stmt *operand) {
  bool isQuiet = true;
  explore(operand, [&](const Stmt *node) {
    if (const auto *name = dyn_cast<DeclRefExpr>(node)) {
      if (const auto *captured = dyn_cast<OMPCapturedExprDecl>(name->getDecl()))
        isQuiet = isQuiet && changesNothing(captured->getInit());
    } else if (const auto *call = dyn_cast<CallExpr>(node)) {
      const FunctionDecl *callee = call->getDirectCallee();
      const auto *method = dyn_cast_or_null<CXXMethodDecl>(callee);
      isQuiet =
          isQuiet && callee != nullptr &&
          ((method != nullptr && method->isConst()) || callee->isConstexpr() ||
           (callee->isExternC() && llvm::is_contained({"omp_get_max_threads", "omp_get_num_procs",
                                                       "omp_get_num_threads", "omp_in_parallel"},
                                                      callee->getNameAsString())));
    } else if (const auto *infix = dyn_cast<BinaryOperator>(node)) {
      isQuiet = isQuiet && !infix->isAssignmentOp();
    } else if (const auto *prefix = dyn_cast<UnaryOperator>(node)) {
      isQuiet = isQuiet && !prefix->isIncrementDecrementOp();
    }
    return isQuiet;
  });
  return isQuiet;
}

bool isPlain(const OMPClause *clause) {
  if (const auto *sharing = dyn_cast<OMPDefaultClause>(clause))
    return sharing->getDefaultKind() == llvm::omp::OMP_DEFAULT_none ||
           sharing->getDefaultKind() == llvm::omp::OMP_DEFAULT_shared;
  if (const auto *binding = dyn_cast<OMPBindClause>(clause))
    return binding->getBindKind() == OMPC_BIND_parallel;
  if (isa<OMPIfClause, OMPNumThreadsClause, OMPScheduleClause>(clause))
    return llvm::all_of(clause->children(), changesNothing);
  return isa<OMPPrivateClause, OMPFirstprivateClause, OMPLastprivateClause, OMPSharedClause,
             OMPReductionClause, OMPCollapseClause, OMPProcBindClause, OMPNowaitClause,
             OMPOrderedClause, OMPOrderClause, OMPSafelenClause, OMPSimdlenClause, OMPAlignedClause,
             OMPNontemporalClause, OMPHintClause, OMPReadClause, OMPWriteClause, OMPUpdateClause,
             OMPCaptureClause, OMPSeqCstClause, OMPRelaxedClause, OMPDependClause, OMPThreadsClause,
             OMPFlushClause>(clause);
}

/// `counts` in `counts[i][j] += 1` or `counts[i][j]++`, or null.
const Expr *arrayAddedTo(const Expr *statement) {
  const Expr *cell = nullptr;
  if (const auto *update = dyn_cast<CompoundAssignOperator>(statement);
      update != nullptr && llvm::is_contained({BO_AddAssign, BO_SubAssign}, update->getOpcode()) &&
      update->getComputationResultType()->isIntegerType() == update->getType()->isIntegerType())
    cell = update->getLHS();
  else if (const auto *step = dyn_cast<UnaryOperator>(statement);
           step != nullptr && step->isIncrementDecrementOp())
    cell = step->getSubExpr();
  while (cell != nullptr && isa<ArraySubscriptExpr>(cell = cell->IgnoreParenImpCasts()))
    cell = cast<ArraySubscriptExpr>(cell)->getBase();
  return cell;
}

} // namespace

bool isSelfContainedParallelLoop(const Stmt *statement) {
  const auto *region = dyn_cast<OMPParallelDirective>(statement);
  if (region == nullptr)
    return isa<OMPParallelForDirective, OMPParallelForSimdDirective,
               OMPParallelGenericLoopDirective, OMPSimdDirective>(statement);
  const Stmt *body = directedStatement(region);
  return containsStatement<OMPForDirective, OMPForSimdDirective, OMPGenericLoopDirective>(body) &&
         Team(region).shares(body);
}

bool lendsItsLoops(const Stmt *statement) {
  return isa<OMPParallelDirective>(statement) && hasPlainClauses(statement);
}

bool hasPlainClauses(const Stmt *directive) {
  return llvm::all_of(cast<OMPExecutableDirective>(directive)->clauses(), isPlain);
}

bool isOnlyAddedTo(const Stmt *statement, const ValueDecl *array) {
  unsigned additions = 0;
  explore(statement, [&](const Stmt *node) {
    for (const Stmt *each : bodiesOf(node))
      if (const auto *expr = dyn_cast<Expr>(each))
        if (const auto *name = dyn_cast_or_null<DeclRefExpr>(arrayAddedTo(unwrapped(expr))))
          additions += declaresSameEntity(name->getDecl(), array);
    return true;
  });
  return additions == mentionsOf(statement, array).all;
}

bool isWait(const Stmt *statement) {
  const auto *loop = dyn_cast<WhileStmt>(statement);
  return loop != nullptr && loop->getConditionVariable() == nullptr &&
         containsStatement<OMPFlushDirective>(loop->getBody()) &&
         llvm::all_of(statementsOf(loop->getBody()), llvm::IsaPred<OMPFlushDirective, NullStmt>) &&
         changesNothing(loop->getCond());
}

bool SharedLoops::areReachedBy(const Stmt *statement) {
  bool found = false;
  explore(statement, [&](const Stmt *node) {
    const auto *call = dyn_cast<CallExpr>(node);
    found = found || isSharedLoop(node) ||
            (call != nullptr && call->getDirectCallee() != nullptr &&
             areReachedBy(program.definitionOf(call->getDirectCallee())));
    return !found && !isa<OMPExecutableDirective, LambdaExpr>(node);
  });
  return found;
}

bool SharedLoops::areReachedBy(const FunctionDecl *function) {
  if (function == nullptr || !function->getASTContext().getLangOpts().OpenMP ||
      !program.isUserCode(function))
    return false;
  if (reached.try_emplace(function, false).second) {
    const bool found = areReachedBy(function->getBody());
    reached[function] = found;
  }
  return reached[function];
}

} // namespace looplift::frontend::lower
