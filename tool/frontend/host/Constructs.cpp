#include "frontend/host/Constructs.h"

#include <clang/AST/DeclOpenMP.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/ExprConcepts.h>
#include <clang/AST/StmtCXX.h>

using namespace clang;

namespace looplift::frontend {
namespace {

bool isPlainStatement(const Stmt *node) {
  return isa<CompoundStmt, NullStmt, DeclStmt, IfStmt, SwitchStmt, SwitchCase, ForStmt, WhileStmt,
             DoStmt, CXXForRangeStmt, BreakStmt, ContinueStmt, GotoStmt, IndirectGotoStmt,
             LabelStmt, ReturnStmt, AttributedStmt, CXXTryStmt, CXXCatchStmt, AsmStmt>(node);
}

bool isConstant(const Stmt *node) {
  return isa<IntegerLiteral, FloatingLiteral, ImaginaryLiteral, CharacterLiteral, StringLiteral,
             CXXBoolLiteralExpr, CXXNullPtrLiteralExpr, GNUNullExpr, PredefinedExpr, SourceLocExpr,
             AddrLabelExpr, EmbedExpr, OffsetOfExpr, UnaryExprOrTypeTraitExpr, CXXNoexceptExpr,
             TypeTraitExpr, ArrayTypeTraitExpr, ExpressionTraitExpr, SizeOfPackExpr,
             SubstNonTypeTemplateParmExpr, ConceptSpecializationExpr, RequiresExpr>(node);
}

bool isOperation(const Stmt *node) {
  return isa<DeclRefExpr, CXXThisExpr, MemberExpr, ArraySubscriptExpr, UnaryOperator,
             BinaryOperator, CXXRewrittenBinaryOperator, AbstractConditionalOperator, CastExpr,
             ParenExpr, FullExpr, OpaqueValueExpr, StmtExpr, GenericSelectionExpr, ChooseExpr,
             CallExpr, CXXDefaultArgExpr, VAArgExpr, AtomicExpr, CXXThrowExpr, CXXTypeidExpr,
             ShuffleVectorExpr, ConvertVectorExpr>(node);
}

bool beginsOrEndsObject(const Stmt *node) {
  return isa<CXXConstructExpr, CXXInheritedCtorInitExpr, CXXNewExpr, CXXDeleteExpr,
             CXXPseudoDestructorExpr, CXXBindTemporaryExpr, MaterializeTemporaryExpr, LambdaExpr,
             CompoundLiteralExpr, InitListExpr, CXXParenListInitExpr, CXXStdInitializerListExpr,
             CXXDefaultInitExpr, CXXScalarValueInitExpr, ImplicitValueInitExpr, NoInitExpr,
             DesignatedInitUpdateExpr, ArrayInitLoopExpr, ArrayInitIndexExpr>(node);
}

/// Null unless it is the name of a local.
const VarDecl *localNamedBy(const Stmt *operand) {
  const auto *name = dyn_cast<DeclRefExpr>(cast<Expr>(operand)->IgnoreParenImpCasts());
  const auto *variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
  return variable && variable->hasLocalStorage() && !isa<OMPCapturedExprDecl>(variable) ? variable
                                                                                        : nullptr;
}

/// Clang puts some clauses' expressions into variables of its own.
bool isOfLocalScalars(const Stmt *node) {
  if (!node)
    return true;
  if (const auto *name = dyn_cast<DeclRefExpr>(node)) {
    if (const auto *captured = dyn_cast<OMPCapturedExprDecl>(name->getDecl()))
      return isOfLocalScalars(captured->getInit());
    const VarDecl *local = localNamedBy(name);
    return isa<EnumConstantDecl>(name->getDecl()) || (local && local->getType()->isScalarType());
  }
  const auto *unary = dyn_cast<UnaryOperator>(node);
  const auto *binary = dyn_cast<BinaryOperator>(node);
  return ((unary && unary->isArithmeticOp()) || (binary && !binary->isPtrMemOp()) ||
          isa<IntegerLiteral, FloatingLiteral, CXXBoolLiteralExpr, ParenExpr, ConstantExpr,
              ImplicitCastExpr, ConditionalOperator>(node)) &&
         llvm::all_of(node->children(), isOfLocalScalars);
}

bool isCopiedStatic(const OMPClause *clause, const Stmt *item) {
  const auto *name = dyn_cast_or_null<DeclRefExpr>(item);
  const auto *variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
  return isa<OMPFirstprivateClause, OMPLastprivateClause, OMPReductionClause>(clause) && variable &&
         variable->hasGlobalStorage() && variable->getTLSKind() == VarDecl::TLS_None &&
         variable->getType()->isScalarType() && !variable->getType().isVolatileQualified();
}

bool isUnderstoodClause(const OMPClause *clause) {
  if (isa<OMPSharedClause, OMPNowaitClause, OMPCollapseClause, OMPProcBindClause, OMPSafelenClause,
          OMPSimdlenClause, OMPDefaultClause>(clause))
    return true;
  if (isa<OMPPrivateClause>(clause))
    return llvm::all_of(clause->children(), [](const Stmt *operand) {
      return cast<Expr>(operand)->getType()->getBaseElementTypeUnsafe()->isScalarType();
    });
  // A declared reduction calls code of the user's.
  if (const auto *reduction = dyn_cast<OMPReductionClause>(clause);
      reduction && llvm::any_of(reduction->reduction_ops(), [](const Expr *operation) {
        return !operation || isa<CallExpr>(operation->IgnoreImplicit());
      }))
    return false;
  return isa<OMPFirstprivateClause, OMPLastprivateClause, OMPReductionClause, OMPScheduleClause,
             OMPNumThreadsClause, OMPIfClause>(clause) &&
         llvm::all_of(clause->children(), [&](const Stmt *operand) {
           return isOfLocalScalars(operand) || isCopiedStatic(clause, operand);
         });
}

bool isUnderstoodDirective(const OMPExecutableDirective *directive) {
  return isa<OMPParallelDirective, OMPParallelForDirective, OMPParallelForSimdDirective,
             OMPParallelSectionsDirective, OMPForDirective, OMPForSimdDirective,
             OMPSectionsDirective, OMPSingleDirective, OMPMasterDirective, OMPBarrierDirective>(
             directive) &&
         llvm::all_of(directive->clauses(), isUnderstoodClause);
}

ir::HostDirective::Role roleOf(const OMPExecutableDirective *directive) {
  using enum ir::HostDirective::Role;
  if (isa<OMPParallelDirective, OMPParallelForDirective, OMPParallelForSimdDirective,
          OMPParallelSectionsDirective, OMPParallelGenericLoopDirective>(directive))
    return Team;
  if (isa<OMPForDirective, OMPForSimdDirective, OMPSimdDirective, OMPSectionsDirective,
          OMPSingleDirective, OMPMasterDirective, OMPBarrierDirective, OMPOrderedDirective>(
          directive))
    return Shared;
  if (isa<OMPCriticalDirective>(directive))
    return Critical;
  return isa<OMPAtomicDirective>(directive) ? Atomic : Other;
}

} // namespace

std::vector<const Expr *> staticsCopiedBy(const OMPExecutableDirective *directive) {
  std::vector<const Expr *> names;
  for (const OMPClause *clause : directive->clauses())
    for (const Stmt *item : clause->children())
      if (isCopiedStatic(clause, item))
        names.push_back(cast<Expr>(item));
  return names;
}

ir::HostDirective describeDirective(const OMPExecutableDirective *directive) {
  const auto *sharing = directive->getSingleClause<OMPDefaultClause>();
  return {.role = roleOf(directive),
          .isListed = isUnderstoodDirective(directive),
          .sharesByDefault =
              !sharing || sharing->getDefaultKind() == llvm::omp::OMP_DEFAULT_shared};
}

bool isUnderstood(const Stmt *node) {
  return isOperation(node) || isConstant(node) || isPlainStatement(node) ||
         beginsOrEndsObject(node);
}

} // namespace looplift::frontend
