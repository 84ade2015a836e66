#include "frontend/lower/facts/Uses.h"

#include "frontend/parse/Declarations.h"
#include "frontend/parse/Syntax.h"

#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>
#include <clang/AST/StmtOpenMP.h>

namespace looplift::frontend::lower {

using namespace clang;

namespace {

constexpr unsigned maxCallsFollowed = 24;

bool usesThis(const Expr *expr) {
  bool found = false;
  explore(expr, [&](const Stmt *node) {
    found = found || isa<CXXThisExpr>(node);
    return !found;
  });
  return found;
}

/// Passes down each expression how far its result gets: for an lvalue its address, and for a
/// pointer its value.
class UseFinder {
public:
  UseFinder(UseAnalysis &analysis, Uses &uses) : analysis(analysis), uses(uses) {}

  void run(const Stmt *root, Reach reach) {
    add(root, reach);
    while (!pending.empty()) {
      const auto [node, itsReach] = pending.pop_back_val();
      if (const auto *expr = dyn_cast<Expr>(node))
        visitExpr(expr, itsReach);
      else
        visitStatement(node);
    }
  }

  /// Whether an initialiser may keep the address of what it initialises: `Grid() : now(first) {}`
  bool keepsItsObject(const Expr *initial) {
    bool keeps = false;
    explore(initial, [&](const Stmt *node) {
      if (const auto *construct = dyn_cast<CXXConstructExpr>(node))
        keeps = keeps ||
                analysis.ofArgument(construct->getConstructor(), std::nullopt) == Reach::Anywhere;
      else if (const auto *byDefault = dyn_cast<CXXDefaultInitExpr>(node))
        keeps = keeps || (!byDefault->getType()->isArithmeticType() && usesThis(byDefault));
      keeps = keeps || isa<CXXInheritedCtorInitExpr>(node);
      return !keeps && !isa<CallExpr>(node);
    });
    return keeps;
  }

private:
  void add(const Stmt *node, Reach reach) {
    if (node != nullptr)
      pending.emplace_back(node, reach);
  }
  void addChildren(const Stmt *node, Reach reach) {
    for (const Stmt *child : node->children())
      add(child, reach);
  }
  static void raise(Reach &known, Reach reach) { known = std::max(known, reach); }

  void visitStatement(const Stmt *node) {
    if (const auto *jump = dyn_cast<GotoStmt>(node))
      ++uses.jumps[jump->getLabel()];
    if (const auto *declarations = dyn_cast<DeclStmt>(node))
      for (const Decl *each : declarations->decls())
        if (const auto *variable = dyn_cast<VarDecl>(each);
            variable != nullptr && !variable->getType()->isScalarType() &&
            variable->getType().isTriviallyCopyableType(variable->getASTContext()) &&
            keepsItsObject(variable->getInit()))
          uses.address[variable] = Reach::Anywhere;
    uses.hasSwitch = uses.hasSwitch || isa<SwitchStmt>(node);
    uses.hasHiddenFlow = uses.hasHiddenFlow || isa<IndirectGotoStmt, AsmStmt>(node);
    if (isa<OMPExecutableDirective>(node))
      add(directedStatement(node), Reach::Expression);
    else if (isa<ReturnStmt>(node))
      addChildren(node, Reach::Caller);
    else
      addChildren(node, isa<DeclStmt, AsmStmt>(node) ? Reach::Anywhere : Reach::Expression);
  }

  void visitVariable(const ValueDecl *variable, Reach reach) {
    uses.changed.insert(variable);
    if (variable->getType()->isReferenceType()) {
      raise(uses.referent[variable], reach);
      return;
    }
    raise(uses.address[variable], reach);
    raise(uses.referent[variable], Reach::Anywhere);
  }

  void visitCast(const CastExpr *cast, Reach reach) {
    const auto *read = dyn_cast<DeclRefExpr>(cast->getSubExpr()->IgnoreParens());
    if (cast->getCastKind() != CK_LValueToRValue)
      add(cast->getSubExpr(),
          cast->getCastKind() == CK_PointerToIntegral ? Reach::Anywhere : reach);
    else if (read == nullptr)
      add(cast->getSubExpr(), Reach::Expression);
    else if (cast->getType()->isPointerType() && !read->getDecl()->getType()->isReferenceType())
      raise(uses.referent[read->getDecl()], reach);
  }

  void addArgument(const FunctionDecl *callee, std::optional<unsigned> index, const Expr *argument,
                   Reach reach) {
    if (argument == nullptr || (argument->isPRValue() && argument->getType()->isArithmeticType())) {
      add(argument, Reach::Expression);
      return;
    }
    const Reach inCallee = analysis.ofArgument(callee, index);
    add(argument, inCallee == Reach::Caller ? reach : inCallee);
  }

  void visitCall(const CallExpr *call, Reach reach) {
    const FunctionDecl *callee = call->getDirectCallee();
    if (callee != nullptr && callee->hasAttr<ReturnsTwiceAttr>())
      uses.hasHiddenFlow = true;
    const auto *method = dyn_cast_or_null<CXXMethodDecl>(callee);
    const auto *memberCall = dyn_cast<CXXMemberCallExpr>(call);
    if (memberCall != nullptr && method != nullptr)
      addArgument(callee, std::nullopt, memberCall->getImplicitObjectArgument(), reach);
    else
      add(call->getCallee(), Reach::Anywhere);
    const unsigned first = isa<CXXOperatorCallExpr>(call) && method != nullptr ? 1 : 0;
    for (unsigned index = 0; index < call->getNumArgs(); ++index)
      addArgument(callee, index < first ? std::nullopt : std::optional(index - first),
                  call->getArg(index), reach);
  }

  void visitLambda(const LambdaExpr *lambda) {
    for (const auto [capture, initial] : llvm::zip(lambda->captures(), lambda->capture_inits()))
      if (capture.getCaptureKind() == LCK_ByRef && !lambda->isInitCapture(&capture)) {
        uses.address[capture.getCapturedVar()] = Reach::Anywhere;
        uses.referent[capture.getCapturedVar()] = Reach::Anywhere;
      } else {
        add(initial, Reach::Anywhere);
      }
    add(lambda->getBody(), Reach::Expression);
  }

  void visitBinary(const BinaryOperator *binary, Reach reach) {
    if (binary->isAssignmentOp()) {
      add(binary->getLHS(), binary->isGLValue() ? reach : Reach::Expression);
      add(binary->getRHS(), Reach::Anywhere);
    } else {
      addChildren(binary, binary->isComparisonOp() ? Reach::Expression : reach);
    }
  }

  void visitExpr(const Expr *expr, Reach reach) {
    if (expr->isPRValue() && expr->getType()->isArithmeticType())
      reach = Reach::Expression;
    if (const auto *cast = dyn_cast<CastExpr>(expr))
      visitCast(cast, reach);
    else if (const auto *reference = dyn_cast<DeclRefExpr>(expr))
      visitVariable(reference->getDecl(), reach);
    else if (const auto *binary = dyn_cast<BinaryOperator>(expr))
      visitBinary(binary, reach);
    else if (const auto *call = dyn_cast<CallExpr>(expr))
      visitCall(call, reach);
    else if (const auto *construct = dyn_cast<CXXConstructExpr>(expr))
      for (unsigned index = 0; index < construct->getNumArgs(); ++index)
        addArgument(construct->getConstructor(), index, construct->getArg(index),
                    Reach::Expression);
    else if (const auto *lambda = dyn_cast<LambdaExpr>(expr))
      visitLambda(lambda);
    else if (isa<CXXThisExpr>(expr))
      raise(uses.referent[nullptr], reach);
    else if (const auto *label = dyn_cast<AddrLabelExpr>(expr))
      ++uses.jumps[label->getLabel()];
    else if (isa<ParenExpr, UnaryOperator, ArraySubscriptExpr, MemberExpr, ConditionalOperator,
                 FullExpr, MaterializeTemporaryExpr, UnaryExprOrTypeTraitExpr>(expr))
      addChildren(expr, reach);
    else if (isa<StmtExpr>(expr) && reach != Reach::Expression)
      explore(expr, [&](const Stmt *inner) {
        add(isa<StmtExpr>(inner) ? nullptr : inner, Reach::Anywhere);
        return true;
      });
    else
      addChildren(expr, Reach::Anywhere);
  }

  UseAnalysis &analysis;
  Uses &uses;
  llvm::SmallVector<std::pair<const Stmt *, Reach>, 32> pending;
};

/// The C library's readers and writers keep none of the pointers that they are given.
bool keepsNoPointer(const FunctionDecl *function) {
  return llvm::is_contained({"printf", "fprintf", "sprintf", "snprintf", "scanf",   "fscanf",
                             "sscanf", "fread",   "fwrite",  "memcpy",   "memmove", "mempcpy",
                             "memset", "memcmp",  "memchr",  "frexp",    "frexpf",  "modf",
                             "modff",  "sincos",  "sincosf"},
                            libraryNameOf(function));
}

} // namespace

bool Uses::isExposed(const VarDecl *variable) const {
  return address.lookup(variable) != Reach::Expression || variable->hasAttr<CleanupAttr>();
}

const Uses &UseAnalysis::of(const FunctionDecl *function) {
  const auto [entry, isNew] = known.try_emplace(function);
  if (!isNew)
    return entry->second;
  inProgress.insert(function);
  UseFinder finder(*this, entry->second);
  for (const Stmt *root : codeOf(function)) {
    finder.run(root, Reach::Anywhere);
    if (finder.keepsItsObject(dyn_cast_or_null<Expr>(root)))
      entry->second.referent[nullptr] = Reach::Anywhere;
  }
  // The promise's constructor is given the parameters.
  if (isa_and_nonnull<CoroutineBodyStmt>(function->getBody()))
    for (const ParmVarDecl *parameter : function->parameters())
      entry->second.address[parameter] = Reach::Anywhere;
  inProgress.erase(function);
  return entry->second;
}

Reach UseAnalysis::ofArgument(const FunctionDecl *callee, std::optional<unsigned> argument) {
  if (callee == nullptr)
    return Reach::Anywhere;
  const auto *method = dyn_cast<CXXMethodDecl>(callee);
  if (callee->isTrivial() || returnsItsArgument(callee))
    return Reach::Caller;
  const FunctionDecl *definition = program.definitionOf(callee);
  if (definition == nullptr)
    return keepsNoPointer(callee) ? Reach::Caller : Reach::Anywhere;
  // A coroutine outlives the call that starts it.
  if ((method != nullptr && method->isVirtual()) ||
      isa_and_nonnull<CoroutineBodyStmt>(definition->getBody()) ||
      inProgress.contains(definition) || inProgress.size() > maxCallsFollowed ||
      (argument && *argument >= definition->getNumParams()))
    return Reach::Anywhere;
  return of(definition).referent.lookup(argument ? definition->getParamDecl(*argument) : nullptr);
}

} // namespace looplift::frontend::lower
