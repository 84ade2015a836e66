#include "frontend/host/Constructs.h"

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

} // namespace

bool isUnderstood(const Stmt *node) {
  return isOperation(node) || isConstant(node) || isPlainStatement(node) ||
         beginsOrEndsObject(node);
}

} // namespace looplift::frontend
