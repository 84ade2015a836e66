// Some algorithms of the standard library are written for a processor: unrolled, vectorised, or
// shared among threads. A template from looplift_models.h is inlined in the place of each.
//   std::find_if(first, last, test)          __looplift::__anywhere::__find_if(0, first, last,
//   test) std::fill(policy, first, last, 0.0)      std::fill(first, last, 0.0)
#include "frontend/lower/Lowering.h"
#include "frontend/lower/facts/Algorithms.h"
#include "frontend/parse/Templates.h"

#include <fmt/format.h>
#include <llvm/ADT/ScopeExit.h>

namespace looplift::frontend::lower {

using namespace clang;

namespace {

/// Whether its own body is libstdc++'s `while (last - first >= 4)`, and then a loop over the rest.
bool takesFourAtOnce(const FunctionDecl *algorithm) {
  bool found = false;
  explore(algorithm->getBody(), [&](const Stmt *node) {
    const auto *loop = dyn_cast<WhileStmt>(node);
    const auto *test = loop != nullptr ? dyn_cast<BinaryOperator>(loop->getCond()) : nullptr;
    const auto *least =
        test != nullptr ? dyn_cast<IntegerLiteral>(test->getRHS()->IgnoreImpCasts()) : nullptr;
    found = found || (least != nullptr && test->getOpcode() == BO_GE && least->getValue() == 4);
    return !isa<Expr>(node);
  });
  return found;
}

/// Without TBB, the libraries run a parallel algorithm on one thread.
bool usesThreads(const RecordDecl *policy) {
  ASTContext &context = policy->getASTContext();
  return policy->getName().starts_with("parallel") &&
         !context.getTranslationUnitDecl()->lookup(&context.Idents.get("tbb")).empty();
}

llvm::SmallVector<QualType> parametersOf(const FunctionDecl *function) {
  return llvm::to_vector(function->getType()->castAs<FunctionProtoType>()->param_types());
}

std::string nameOfModel(StringRef group, const FunctionDecl *algorithm) {
  return fmt::format("__looplift::__{}::__{}", group.str(), algorithm->getNameAsString());
}

} // namespace

std::optional<Value> Lowering::callModel(const std::string &name, const Call &call,
                                         llvm::ArrayRef<QualType> types) {
  const ASTContext &home = call.callee->getASTContext();
  const QualType result = call.callee->getReturnType();
  if (result->isReferenceType())
    return std::nullopt;
  Call other{call.syntax, nullptr, {}, call.arguments, call.result};
  llvm::SmallVector<QualType> given(types);
  if (!name.starts_with("std::")) {
    given.insert(given.begin(), home.getPointerType(result));
    other.arguments.insert(other.arguments.begin(), nullPlace());
  }
  other.callee =
      instantiate(knowledge.program.semaOf(home), name, given, call.callee->getLocation());
  if (other.callee == nullptr || other.callee->getNumParams() != given.size() ||
      (!result->isVoidType() && !ASTContext::hasSameType(result, other.callee->getReturnType())))
    return std::nullopt;
  const llvm::SmallVector<QualType> taken = parametersOf(other.callee);
  for (const auto [mine, theirs] : llvm::zip(given, taken))
    if ((mine->isReferenceType() && !theirs->isReferenceType()) ||
        !ASTContext::hasSameUnqualifiedType(mine.getNonReferenceType(),
                                            theirs.getNonReferenceType()))
      return std::nullopt;

  // Refusals then name the function that the user has called.
  moveTo(call.syntax);
  frames.push_back({.function = call.callee, .isUserCode = false, .call = call.syntax});
  const llvm::scope_exit leave([this] { frames.pop_back(); });
  for (const auto [mine, theirs, argument] : llvm::zip(given, taken, other.arguments))
    if (theirs->isReferenceType() && !mine->isReferenceType() && !isAggregate(mine)) {
      const Place object = temporary(mine);
      write(object, mine, argument);
      argument = object;
    }
  if (result->isVoidType() && isAggregate(other.callee->getReturnType()))
    other.result = temporary(other.callee->getReturnType());
  const Value value = invoke(other);
  return result->isVoidType() ? Value() : value;
}

std::optional<Value> Lowering::callWithoutPolicy(const Call &call) {
  const FunctionDecl *callee = call.callee;
  const bool isOutermost = code.startOfIteration() == Code::beforeRegion;
  const bool reduces = callee->getName().ends_with("reduce");
  // The bits would depend on the side, and no pass would know.
  if (!isOutermost && !options().fastArithmetic &&
      (callee->getName().ends_with("_scan") ||
       (reduces && !callee->getReturnType()->isIntegerType())))
    refuse(call.syntax, ir::Reason::ExactArithmetic,
           fmt::format("calls '{}' with an execution policy, whose order is the library's own",
                       callee->getNameAsString()));
  hasWorkers = hasWorkers || (isOutermost && usesThreads(policyOf(callee)));
  Call serial = call;
  serial.arguments.erase(serial.arguments.begin());
  const llvm::SmallVector<QualType> types = parametersOf(callee);
  const llvm::ArrayRef<QualType> rest = llvm::ArrayRef(types).drop_front();
  if (!reduces)
    return callModel("std::" + callee->getNameAsString(), serial, rest);
  std::optional<Value> value;
  ir::Body body =
      code.part([&] { value = callModel(nameOfModel("unordered", callee), serial, rest); });
  anyOrder.merge(ir::effectsOf(body).assigned);
  code.splice(std::move(body));
  return value;
}

std::optional<Value> Lowering::callAlgorithm(const Call &call) {
  const FunctionDecl *callee = call.callee;
  if (callee->getPrimaryTemplate() == nullptr || callee->getIdentifier() == nullptr ||
      !isFromSystemHeader(callee) || callee->getNumParams() != call.arguments.size() ||
      !callee->isInStdNamespace())
    return std::nullopt;
  if (policyOf(callee) != nullptr)
    return callWithoutPolicy(call);
  std::optional<Value> value;
  const auto tryGroup = [&](StringRef group) {
    value = value ? value : callModel(nameOfModel(group, callee), call, parametersOf(callee));
  };
  if (takesFourAtOnce(callee))
    tryGroup("in_fours");
  if (code.startOfIteration() == Code::beforeRegion)
    tryGroup("outermost");
  tryGroup("anywhere");
  return value;
}

} // namespace looplift::frontend::lower
