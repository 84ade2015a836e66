#include "frontend/lower/facts/Callees.h"

#include "frontend/lower/facts/Algorithms.h"
#include "frontend/lower/values/Constants.h"
#include "frontend/lower/values/Types.h"
#include "frontend/parse/Declarations.h"
#include "frontend/parse/Syntax.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>
#include <llvm/ADT/SetVector.h>

#include <set>

namespace looplift::frontend::lower {

using namespace clang;

namespace {

constexpr std::int64_t minBulkBytes = 1024;
/// Deeper calls are left out, which bounds the work in a large program.
constexpr std::size_t maxFunctionsVisited = 400;

bool holdsLoop(const ASTContext &context, LibraryLoops &libraryLoops, const Stmt *body) {
  bool found = false;
  explore(body, [&](const Stmt *node) {
    const auto *call = dyn_cast<CallExpr>(node);
    found = found || isLoop(node) ||
            (call != nullptr && (isBulkCall(context, call) || libraryLoops.isReduction(call)));
    if (!isa<Expr, DeclStmt, ReturnStmt>(node))
      for (const Stmt *child : node->children())
        if (const auto *statement = dyn_cast_or_null<Expr>(child))
          found = found || libraryLoops.isArrayStatement(statement);
    return !found && !isa<LambdaExpr>(node);
  });
  return found;
}

bool isBulkMethod(const ASTContext &context, const CXXMethodDecl *method) {
  const CXXRecordDecl *owner = method->getParent();
  const llvm::StringRef name = method->getIdentifier() != nullptr ? method->getName() : "";
  if (isStandard(owner, "valarray"))
    return CXXOperatorCallExpr::isAssignmentOp(method->getOverloadedOperator()) ||
           llvm::is_contained({"sum", "min", "max"}, name);
  if (isStandard(owner, "array"))
    return name == "fill" &&
           constantSize(context, method->getFunctionObjectParameterType()) >= minBulkBytes;
  return isStandard(owner, "vector") && method->isCopyAssignmentOperator();
}

} // namespace

bool isBulkCall(const ASTContext &context, const CallExpr *call) {
  const FunctionDecl *callee = call->getDirectCallee();
  if (algorithmOf(call) != Algorithm::None)
    return true;
  if (const auto *method = dyn_cast_or_null<CXXMethodDecl>(callee))
    return isBulkMethod(context, method);
  if (callee == nullptr || call->getNumArgs() != 3 ||
      !llvm::is_contained({"memcpy", "memmove", "memset"}, libraryNameOf(callee)))
    return false;
  const ir::Expr bytes = constantNumber(context, call->getArg(2));
  return !bytes || ir::asInteger(bytes) >= minBulkBytes;
}

const CallExpr *bulkCallOf(const ASTContext &context, const Expr *statement) {
  const Expr *expr = unwrapped(statement)->IgnoreParenCasts();
  if (const auto *assignment = dyn_cast<BinaryOperator>(expr);
      assignment != nullptr && assignment->isAssignmentOp()) {
    const Expr *target = assignment->getLHS()->IgnoreParens();
    if (!isa<DeclRefExpr>(target))
      return nullptr;
    expr = assignment->getRHS()->IgnoreParenCasts();
  }
  const auto *call = dyn_cast<CallExpr>(unwrapped(expr));
  return call != nullptr && isBulkCall(context, call) ? call : nullptr;
}

bool onlyKeepsHouse(const CallExpr *call) {
  if (const Algorithm algorithm = algorithmOf(call); algorithm != Algorithm::None)
    return algorithm == Algorithm::Moves || worksOnText(call);
  const auto *method = dyn_cast_or_null<CXXMethodDecl>(call->getDirectCallee());
  return method == nullptr ? !libraryNameOf(call->getDirectCallee()).empty()
                           : isStandard(method->getParent(), "vector") ||
                                 isStandard(method->getParent(), "array") ||
                                 (isStandard(method->getParent(), "valarray") &&
                                  method->getOverloadedOperator() == OO_Equal);
}

Callees::Callees(const Program &program) : libraryLoops(program), program(program) {
  for (const auto [index, function] : llvm::enumerate(program.userFunctions()))
    if (holdsLoop(function->getASTContext(), libraryLoops, function->getBody()))
      withLoops[function] = index;
}

bool Callees::updatesByFormula(const Expr *statement) {
  const auto *call = dyn_cast<CXXOperatorCallExpr>(statement->IgnoreImplicit());
  if (call == nullptr || !call->isAssignmentOp())
    return false;
  const Expr *formula = call->getArg(1)->IgnoreImplicit();
  const auto declarationOf = [](const Stmt *node) -> const Decl * {
    if (const auto *member = dyn_cast<MemberExpr>(node))
      return dyn_cast<FieldDecl>(member->getMemberDecl());
    return isa<DeclRefExpr>(node) ? dyn_cast<VarDecl>(cast<DeclRefExpr>(node)->getDecl()) : nullptr;
  };
  const Decl *target = declarationOf(call->getArg(0)->IgnoreParenImpCasts());
  if (target == nullptr || !formula->isPRValue() ||
      !isa_and_nonnull<ClassTemplateSpecializationDecl>(formula->getType()->getAsCXXRecordDecl()))
    return false;
  // An operand that is the array itself shares its cells with the target, which a launch allows.
  bool takesView = false;
  explore(formula, [&](const Stmt *node) {
    const auto *method = dyn_cast<CXXMemberCallExpr>(node);
    const auto *view = dyn_cast<CXXOperatorCallExpr>(node);
    const Expr *object = method != nullptr ? method->getImplicitObjectArgument()
                         : view != nullptr && view->getOperator() == OO_Call ? view->getArg(0)
                                                                             : nullptr;
    takesView = takesView || (object != nullptr && cast<Expr>(node)->getType()->isRecordType() &&
                              declarationOf(object->IgnoreParenImpCasts()) == target);
    return !takesView;
  });
  return takesView && !of(statement).empty();
}

Callees::Functions Callees::calledIn(llvm::ArrayRef<const Stmt *> roots) const {
  llvm::SetVector<const FunctionDecl *, Functions> called;
  for (const Stmt *root : roots)
    explore(root, [&](const Stmt *node) {
      const FunctionDecl *callee = nullptr;
      if (const auto *call = dyn_cast<CallExpr>(node))
        callee = call->getDirectCallee();
      else if (const auto *construct = dyn_cast<CXXConstructExpr>(node))
        callee = construct->getConstructor();
      if (const FunctionDecl *definition =
              callee != nullptr ? program.definitionOf(callee) : nullptr)
        called.insert(definition);
      return true;
    });
  return called.takeVector();
}

const std::vector<std::size_t> &Callees::reachedFrom(const FunctionDecl *function) {
  const auto [entry, isNew] = reached.try_emplace(function);
  if (!isNew)
    return entry->second;
  llvm::SetVector<const FunctionDecl *> found;
  found.insert(function);
  for (std::size_t next = 0; next < std::min(found.size(), maxFunctionsVisited); ++next) {
    const FunctionDecl *caller = found[next];
    if (const auto index = withLoops.find(caller); index != withLoops.end())
      entry->second.push_back(index->second);
    const auto [calls, isUnknown] = direct.try_emplace(caller);
    if (isUnknown)
      calls->second = calledIn(codeOf(caller));
    found.insert_range(calls->second);
  }
  return entry->second;
}

std::vector<std::size_t> Callees::of(const Stmt *statement) {
  std::set<std::size_t> indices;
  for (const FunctionDecl *callee : calledIn(statement)) {
    const auto &more = reachedFrom(callee);
    indices.insert(more.begin(), more.end());
  }
  return {indices.begin(), indices.end()};
}

} // namespace looplift::frontend::lower
