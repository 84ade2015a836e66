#include "frontend/lower/facts/PassedTwice.h"

#include "frontend/parse/Syntax.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>

namespace looplift::frontend::lower {

using namespace clang;

namespace {

void addPairs(const CallExpr *call, const FunctionDecl *callee, const ASTContext &context,
              ParameterPairs &pairs) {
  const unsigned skipped = isa<CXXOperatorCallExpr>(call) && isa<CXXMethodDecl>(callee) ? 1 : 0;
  std::vector<std::pair<llvm::FoldingSetNodeID, const ParmVarDecl *>> earlier;
  for (const auto [argument, parameter] :
       llvm::zip(llvm::drop_begin(call->arguments(), skipped), callee->parameters())) {
    if (!parameter->getType()->isPointerOrReferenceType() ||
        !(parameter->getType()->isPointerType() || argument->getType()->isRecordType()))
      continue;
    llvm::FoldingSetNodeID syntax;
    argument->IgnoreParenCasts()->Profile(syntax, context, true);
    for (const auto &[other, itsParameter] : earlier)
      if (other == syntax)
        pairs.insert({itsParameter, parameter});
    earlier.emplace_back(std::move(syntax), parameter);
  }
}

} // namespace

ParameterPairs findPassedTwice(const Program &program) {
  ParameterPairs pairs;
  for (const FunctionDecl *caller : program.userFunctions())
    explore(caller->getBody(), [&](const Stmt *node) {
      const auto *call = dyn_cast<CallExpr>(node);
      const FunctionDecl *named = call != nullptr ? call->getDirectCallee() : nullptr;
      if (named == nullptr || call->getNumArgs() < 2)
        return true;
      if (const FunctionDecl *callee = program.definitionOf(named);
          callee != nullptr && program.isUserCode(callee))
        addPairs(call, callee, caller->getASTContext(), pairs);
      return true;
    });
  return pairs;
}

} // namespace looplift::frontend::lower
