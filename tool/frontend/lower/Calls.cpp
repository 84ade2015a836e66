// Finding what a call runs, and inlining it.
#include "frontend/lower/Lowering.h"
#include "frontend/lower/facts/Algorithms.h"
#include "frontend/lower/openmp/OwnCopies.h"
#include "frontend/lower/values/Constants.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/Attr.h>
#include <clang/Lex/Lexer.h>
#include <fmt/format.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/SaveAndRestore.h>

namespace looplift::frontend::lower {

using namespace clang;

namespace {

constexpr std::size_t maxCallDepth = 96;
constexpr unsigned maxCallsInlined = 50'000;

bool alwaysReturns(const Stmt *node) {
  if (const auto *block = dyn_cast_or_null<CompoundStmt>(node))
    return alwaysReturns(block->body_back());
  if (const auto *branch = dyn_cast_or_null<IfStmt>(node))
    return alwaysReturns(branch->getThen()) && alwaysReturns(branch->getElse());
  return isa_and_nonnull<ReturnStmt>(node);
}

llvm::SmallVector<const Stmt *, 8> followedBy(const Stmt *first,
                                              llvm::ArrayRef<const Stmt *> rest) {
  auto statements = statementsOf(first);
  statements.append(rest.begin(), rest.end());
  return statements;
}

/// `toupper` may be a macro that calls `__ctype_toupper_loc`.
std::string nameAsWritten(const FunctionDecl *callee, const Expr *call, const ASTContext &context) {
  const SourceManager &sources = context.getSourceManager();
  std::string name = callee->getNameAsString();
  for (SourceLocation at = call != nullptr ? call->getExprLoc() : SourceLocation();
       name.starts_with("__") && at.isMacroID() && sources.isInSystemMacro(at);
       at = sources.getImmediateMacroCallerLoc(at))
    name = Lexer::getImmediateMacroName(at, sources, context.getLangOpts());
  return name;
}

/// `out << x` and `in.read(...)`, whose bodies would give a cause in the library's names.
bool usesStream(const CallExpr *call) {
  const auto *memberCall = dyn_cast<CXXMemberCallExpr>(call);
  const CXXRecordDecl *record = nullptr;
  if (memberCall != nullptr)
    record = memberCall->getRecordDecl();
  else if (isa<CXXOperatorCallExpr>(call))
    record = call->getArg(0)->getType()->getAsCXXRecordDecl();
  return record != nullptr && record->hasDefinition() &&
         !record->forallBases(
             [](const CXXRecordDecl *base) { return !isStandard(base, "ios_base"); });
}

/// Whether every std::function of one signature calls its target through it.
bool callsForFunction(const FunctionDecl *function) {
  const auto *owner = dyn_cast<CXXRecordDecl>(function->getParent());
  return isStandard(owner, "function") ||
         (owner != nullptr && owner->getName() == "__value_func" && isFromSystemHeader(owner));
}

/// Whether a value can be passed between two declarations of a function that may disagree.
bool isPassedAlike(const ASTContext &here, QualType mine, const ASTContext &there,
                   QualType theirs) {
  const auto widened = [](std::optional<ir::Type> type) {
    return type && ir::isInteger(*type) ? ir::Type::I64 : type;
  };
  // Old C calls an undeclared function as if it returned an int.
  if (theirs->isVoidType() && !here.getLangOpts().CPlusPlus)
    return !isAggregate(mine);
  if (isAggregate(mine) || isAggregate(theirs))
    return isAggregate(mine) == isAggregate(theirs) &&
           constantSize(here, mine) == constantSize(there, theirs);
  return widened(scalarType(here, mine)) == widened(scalarType(there, theirs));
}

} // namespace

Value Lowering::call(const CallExpr *expr, const Place &result) {
  const FunctionDecl *callee = expr->getDirectCallee();
  if (callee != nullptr && (callee->isConstexpr() || callee->getBuiltinID() != 0) &&
      expr->isPRValue() && !knowledge.program.defines(libraryNameOf(callee)))
    if (const ir::Expr constant = constantNumber(context(), expr))
      return constant;
  if (isa<CXXPseudoDestructorExpr>(expr->getCallee()->IgnoreParens()))
    return {};
  if (frames.size() == 1 && picksWorkSpace(knowledge, site, expr))
    return ir::zero(ir::Type::I32);
  if (usesStream(expr))
    refuse(expr, ir::Reason::CallWithEffects, "reads or writes a stream");
  if (algorithmOf(expr) == Algorithm::Sorts)
    refuse(expr, ir::Reason::Dependence,
           "sorts or shuffles, so each element's place depends on all the others");
  Call details{.syntax = expr, .callee = callee, .result = result};
  if (callee != nullptr &&
      (callee->isNoReturn() ||
       (callee->isVariadic() && callee->getNumParams() > 0 && !callee->isImplicit())))
    refuseCall(details);
  const auto *method = dyn_cast_or_null<CXXMethodDecl>(callee);
  const auto *memberCall = dyn_cast<CXXMemberCallExpr>(expr);
  if (memberCall != nullptr && method == nullptr)
    refuse(expr, ir::Reason::UnsupportedConstruct, "calls through a pointer to a member");
  if (const auto *access = dyn_cast<MemberExpr>(expr->getCallee()->IgnoreParenImpCasts());
      access != nullptr && method != nullptr && method->isStatic())
    discard(access->getBase());
  llvm::SmallVector<const Expr *> operands(expr->arguments());
  if (memberCall != nullptr)
    operands.insert(operands.begin(), memberCall->getImplicitObjectArgument());
  else if (callee == nullptr)
    operands.insert(operands.begin(), expr->getCallee());
  details.arguments = operandsOf(expr, operands);
  if (callee == nullptr || memberCall != nullptr ||
      (method != nullptr && isa<CXXOperatorCallExpr>(expr))) {
    details.self = details.arguments.front().place;
    details.arguments.erase(details.arguments.begin());
  }
  if (callee == nullptr)
    return callThrough(std::exchange(details.self, {}),
                       expr->getCallee()->getType()->getPointeeType(), details);
  if (method != nullptr && method->isVirtual())
    return callVirtual(operands.front(), std::move(details));
  return invoke(details);
}

void Lowering::refuseCall(const Call &call) {
  const std::string action = "calls '" + nameAsWritten(call.callee, call.syntax, context()) + "'";
  if (call.callee->isNoReturn())
    refuse(call.syntax, ir::Reason::EarlyExit, action);
  if (call.callee->getNameAsString().starts_with("__sync_"))
    refuse(call.syntax, ir::Reason::Volatile, "holds an atomic operation");
  if (call.callee->getReturnType()->isSpecificBuiltinType(BuiltinType::LongDouble))
    refuseType(call.syntax, call.callee->getReturnType());
  if (call.callee->isVariadic() && knowledge.program.definitionOf(call.callee) != nullptr)
    refuse(call.syntax, ir::Reason::CallWithEffects,
           action + ", which takes any number of arguments");
  if (knowledge.program.definitionOf(call.callee) != nullptr)
    refuse(call.syntax, ir::Reason::UnsupportedConstruct,
           action + ", whose arguments do not match its parameters");

  if (call.callee->getBuiltinID() != 0 || call.callee->isReplaceableGlobalAllocationFunction() ||
      isFromSystemHeader(call.callee))
    refuse(call.syntax, ir::Reason::CallWithEffects, action);
  refuse(call.syntax, ir::Reason::UnseenCall, action + ", whose source is not seen");
}

Value Lowering::invoke(const Call &call) {
  const FunctionDecl *callee = call.callee;
  const auto *method = dyn_cast<CXXMethodDecl>(callee);
  if (method != nullptr && method->isTrivial()) {
    if (!isa<CXXDestructorDecl>(method))
      copy(call.self, call.arguments.front().place, method->getFunctionObjectParameterType());
    return call.self;
  }
  if (method != nullptr && method->isLambdaStaticInvoker() &&
      !method->getParent()->isGenericLambda())
    callee = method->getParent()->getLambdaCallOperator();
  const FunctionDecl *definition = knowledge.program.definitionOf(callee);
  if (definition != nullptr && knowledge.program.isUserCode(definition))
    checkOwnBuiltin(call);
  else if (auto value = libraryCall(call))
    return std::move(*value);
  if (definition == nullptr || !definition->hasBody() || callee->isNoReturn() ||
      definition->isVariadic() || definition->getNumParams() != call.arguments.size() ||
      isa<CXXDestructorDecl>(definition) ||
      !isPassedAlike(callee->getASTContext(), callee->getReturnType(), definition->getASTContext(),
                     definition->getReturnType()))
    refuseCall(call);
  if (definition->hasAttr<WeakAttr>())
    refuse(call.syntax, ir::Reason::UnseenCall,
           fmt::format("calls '{}', which is weak and may be replaced", callee->getNameAsString()));
  // The callable of one std::function may call another.
  const int mostFrames = callsForFunction(definition) ? 1 : 0;
  if (std::ranges::count(frames, definition, &Frame::function) > mostFrames)
    refuse(call.syntax, ir::Reason::Recursion,
           fmt::format("calls '{}' recursively", callee->getNameAsString()));
  if (frames.size() > maxCallDepth || ++callsInlined > maxCallsInlined)
    refuse(call.syntax, ir::Reason::Limit, "makes too many calls to inline");
  Value value = inlineBody(call, definition);
  if (callee == definition || !call.syntax->getType()->isArithmeticType() ||
      call.syntax->isGLValue())
    return value;
  return value.number ? convert(value, call.syntax->getType()) : zeroOf(call.syntax->getType());
}

Value Lowering::inlineBody(const Call &call, const FunctionDecl *definition) {
  const llvm::scope_exit leave([this, caller = code.where] {
    frames.pop_back();
    --code.callDepth;
    code.where = caller;
  });
  moveTo(call.syntax);
  ++code.callDepth;
  frames.push_back({.function = definition,
                    .isUserCode = knowledge.program.isUserCode(definition),
                    .call = call.syntax,
                    .self = snapshot(code, call.self).place,
                    .result = call.result});
  checkOptions();
  for (const auto [parameter, argument] : llvm::zip(definition->parameters(), call.arguments))
    bindParameter(parameter, argument);
  for (const ParmVarDecl *parameter : definition->parameters())
    bindBounds(parameter->getType());
  if (isLambdaCallOperator(definition))
    bindCaptures(llvm::cast<CXXMethodDecl>(definition)->getParent());
  if (isa<CXXConstructorDecl>(definition))
    initializeMembers(call);
  const auto statements = statementsOf(definition->getBody());
  return llvm::any_of(statements, containsStatement<LabelStmt>) ? returnFromBlock(statements)
                                                                : untilReturn(statements);
}

void Lowering::bindCaptures(const CXXRecordDecl *closure) {
  const Place object = std::exchange(frame().self, {});
  for (const auto [capture, field] : llvm::zip(closure->captures(), closure->fields())) {
    Place captured = fieldOf(object, field);
    if (capture.getCaptureKind() == LCK_ByRef || capture.getCaptureKind() == LCK_This)
      captured = storage.load(captured, ir::Type::Pointer).place;
    if (capture.capturesVariable())
      frame().variables[capture.getCapturedVar()] = captured;
    else if (capture.capturesThis())
      frame().self = captured;
  }
}

void Lowering::initializeMembers(const Call &call) {
  const auto *constructor = llvm::cast<CXXConstructorDecl>(frame().function);
  for (const CXXCtorInitializer *initializer : constructor->inits()) {
    Place part = frame().self;
    const Expr *initial = initializer->getInit();
    if (const IndirectFieldDecl *nested = initializer->getIndirectMember())
      for (const NamedDecl *step : nested->chain())
        part = fieldOf(part, llvm::cast<FieldDecl>(step));
    else if (const FieldDecl *field = initializer->getMember())
      part = fieldOf(part, field);
    else if (initializer->isBaseInitializer() && initializer->isBaseVirtual())
      refuse(initial, ir::Reason::UnsupportedType, "uses a virtual base class");
    else if (initializer->isBaseInitializer())
      part = member(
          part,
          offsetOfBase(constructor->getParent(), initializer->getBaseClass()->getAsCXXRecordDecl()),
          "");
    if (const auto *inherited = dyn_cast<CXXInheritedCtorInitExpr>(initial))
      invoke({initial, inherited->getConstructor(), part, call.arguments, {}});
    else
      initialize(part,
                 initializer->isAnyMemberInitializer() ? initializer->getAnyMember()->getType()
                                                       : initial->getType(),
                 initial);
  }
}

Value Lowering::returned(const ReturnStmt *node) {
  const Expr *expr = node->getRetValue();
  const QualType type = frame().function->getReturnType();
  moveTo(node);
  if (expr == nullptr || isBuiltInResult(node->getNRVOCandidate()))
    return zeroOf(type);
  if (isAggregate(type))
    construct(frame().result, expr);
  else if (type->isVoidType())
    discard(expr);
  else
    return evaluate(expr);
  return {};
}

Value Lowering::untilReturn(Statements statements) {
  const Deeper deeper(*this);
  for (; !statements.empty(); statements = statements.drop_front()) {
    const Stmt *first = statements.front();
    const Statements rest = statements.drop_front();
    if (const auto *exit = dyn_cast<ReturnStmt>(first))
      return returned(exit);
    if (!containsStatement<ReturnStmt>(first)) {
      statement(first);
      continue;
    }
    if (isa<CompoundStmt>(first))
      return untilReturn(followedBy(first, rest));
    // `if (c) return x; ...` is a choice of two values, unless both arms may run on into the rest.
    const auto *choice = dyn_cast<IfStmt>(first);
    if (choice == nullptr ||
        !(rest.empty() || choice->isConstexpr() || alwaysReturns(choice->getThen()) ||
          alwaysReturns(choice->getElse())))
      return returnFromBlock(statements);
    const auto then = followedBy(choice->getThen(), rest);
    const auto otherwise = followedBy(choice->getElse(), rest);
    return conditional(test(choice),
                       {[&] { return untilReturn(then); }, statementsOf(choice->getThen())},
                       {[&] { return untilReturn(otherwise); }, otherwise});
  }
  return zeroOf(frame().function->getReturnType());
}

Value Lowering::returnFromBlock(Statements statements) {
  const QualType type = frame().function->getReturnType();
  const bool isScalar = !type->isVoidType() && !isAggregate(type);
  if (isScalar)
    frame().result = temporary(type);
  inBlock(true, [&](unsigned label) {
    const llvm::SaveAndRestore returns(frame().onReturn, label);
    sequence(statements);
  });
  return isScalar ? read(frame().result, type) : Value();
}

} // namespace looplift::frontend::lower
