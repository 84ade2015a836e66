#include "frontend/lower/facts/LibraryLoops.h"

#include "frontend/host/Libraries.h"
#include "frontend/parse/Declarations.h"
#include "frontend/parse/Syntax.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <llvm/Support/SaveAndRestore.h>

namespace looplift::frontend::lower {

using namespace clang;

namespace {

constexpr unsigned maxCallDepth = 64;

/// `Matrix<double, ...>`, a view of one or a stepper for them, but no string, stream or plain
/// number.
bool isOfNumbers(QualType type, unsigned levels = 6) {
  const auto *instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      type.getNonReferenceType()->getAsCXXRecordDecl());
  return instance != nullptr && levels > 0 &&
         llvm::any_of(instance->getTemplateArgs().asArray(), [&](const TemplateArgument &argument) {
           if (argument.getKind() != TemplateArgument::Type)
             return false;
           const QualType inner = argument.getAsType();
           return (inner->isArithmeticType() && !inner->isAnyCharacterType()) ||
                  isOfNumbers(inner, levels - 1);
         });
}

} // namespace

bool isOfOtherLibrary(const Program &program, const FunctionDecl *function) {
  return !program.isUserCode(function) && libraryOf(function, program) == ir::Library::Other;
}

bool LibraryLoops::reachesLoop(const FunctionDecl *function) {
  if (llvm::is_contained({"memcpy", "memmove", "memset"}, libraryNameOf(function)))
    return true;
  const FunctionDecl *definition = program.definitionOf(function);
  if (definition == nullptr || program.isUserCode(definition) || depth == maxCallDepth)
    return false;
  if (const auto [entry, isNew] = known.try_emplace(definition); !isNew)
    return entry->second;
  const llvm::SaveAndRestore deeper(depth, depth + 1);
  bool found = false;
  for (const Stmt *root : codeOf(definition))
    explore(root, [&](const Stmt *node) {
      const auto *call = dyn_cast<CallExpr>(node);
      const auto *construction = dyn_cast<CXXConstructExpr>(node);
      const FunctionDecl *callee = call != nullptr           ? call->getDirectCallee()
                                   : construction != nullptr ? construction->getConstructor()
                                                             : nullptr;
      found = found || (isLoop(node) && !runsOnce(definition->getASTContext(), node)) ||
              (callee != nullptr && reachesLoop(callee));
      return !found;
    });
  return known[definition] = found;
}

bool LibraryLoops::callsLoop(const CallExpr *call) {
  const FunctionDecl *callee = call->getDirectCallee();
  const FunctionDecl *definition = callee != nullptr ? program.definitionOf(callee) : nullptr;
  if (definition == nullptr || !isOfOtherLibrary(program, definition) ||
      definition->getOverloadedOperator() == OO_LessLess)
    return false;
  const auto *member = dyn_cast<CXXMemberCallExpr>(call);
  return ((member != nullptr && isOfNumbers(member->getObjectType())) ||
          llvm::any_of(call->arguments(),
                       [](const Expr *argument) { return isOfNumbers(argument->getType()); })) &&
         reachesLoop(definition);
}

bool LibraryLoops::isReduction(const CallExpr *call) {
  return call->isPRValue() && call->getType()->isRealFloatingType() &&
         llvm::all_of(call->arguments(),
                      [](const Expr *argument) { return argument->getType()->isRecordType(); }) &&
         callsLoop(call);
}

bool LibraryLoops::isArrayStatement(const Expr *statement) {
  const Expr *expr = statement->IgnoreImplicit()->IgnoreParenCasts();
  if (const auto *call = dyn_cast<CallExpr>(expr))
    return callsLoop(call);
  const auto *assignment = dyn_cast<BinaryOperator>(expr);
  bool found = false;
  if (assignment != nullptr && assignment->isAssignmentOp())
    explore(assignment->getRHS(), [&](const Stmt *node) {
      found = found || (isa<CallExpr>(node) && isReduction(cast<CallExpr>(node)));
      return !found && !isa<LambdaExpr>(node);
    });
  return found;
}

} // namespace looplift::frontend::lower
