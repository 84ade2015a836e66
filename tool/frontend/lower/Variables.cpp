// Declarations, parameters, and the place that a name stands for.
#include "frontend/lower/Lowering.h"
#include "frontend/lower/values/Constants.h"
#include "frontend/lower/values/Numbers.h"

#include <clang/AST/Attr.h>
#include <fmt/format.h>
#include <llvm/ADT/ScopeExit.h>

namespace looplift::frontend::lower {

using namespace clang;

std::string Lowering::nameOf(const ValueDecl *variable) {
  return frame().isUserCode && !variable->isImplicit() && variable->getIdentifier() != nullptr
             ? variable->getName().str()
             : "";
}

void Lowering::bindBounds(QualType type) {
  for (const VariableArrayType *array : variableArraysIn(type)) {
    const ir::Expr bound = code.snapshot(ir::convert(ir::Type::I64, number(array->getSizeExpr())));
    frame().bounds[array->getSizeExpr()] = bound;
  }
}

ir::Expr Lowering::bytesOf(QualType type) {
  const auto bytes = type->isVoidType() ? 1 : constantSize(context(), type);
  if (bytes)
    return ir::integer(ir::Type::I64, *bytes);
  const VariableArrayType *array = context().getAsVariableArrayType(type);
  if (array == nullptr || array->getSizeExpr() == nullptr)
    refuseType(nullptr, type);
  // The bound is the value that its expression had at the declaration.
  ir::Expr bound = frame().bounds.lookup(array->getSizeExpr());
  bool isSteady = !bound && frames.size() == 1;
  explore(array->getSizeExpr(), [&](const Stmt *node) {
    const auto *reference = dyn_cast<DeclRefExpr>(node);
    const auto *prefix = dyn_cast<UnaryOperator>(node);
    isSteady = isSteady && (reference != nullptr ? isa<EnumConstantDecl>(reference->getDecl()) ||
                                                       inputs.isSteady(reference->getDecl())
                            : prefix != nullptr
                                ? prefix->isArithmeticOp()
                                : isa<IntegerLiteral, ParenExpr, CastExpr, BinaryOperator>(node));
    return isSteady;
  });
  if (isSteady)
    bound = ir::convert(ir::Type::I64, number(array->getSizeExpr()));
  if (bound)
    return ir::binary(ir::Op::Multiply, bound, bytesOf(array->getElementType()));
  if (const ir::Expr measured = inputs.sizeOf(array))
    return measured;
  refuseType(nullptr, type);
}

void Lowering::declare(const Decl *declaration) {
  if (const auto *alias = dyn_cast<TypedefNameDecl>(declaration))
    bindBounds(alias->getUnderlyingType());
  if (const auto *variable = dyn_cast<VarDecl>(declaration))
    declareVariable(variable);
  if (const auto *group = dyn_cast<DecompositionDecl>(declaration))
    for (const BindingDecl *binding : group->bindings()) {
      if (const VarDecl *holder = binding->getHoldingVar())
        declareVariable(holder);
      const Place part = snapshot(code, place(binding->getBinding()), nameOf(binding)).place;
      frame().variables[binding] = part;
    }
}

bool Lowering::isRecomputable(const VarDecl *variable) {
  bool isPure = variable->getType().isConstQualified() && variable->hasInit() &&
                !variable->getType()->isPointerType();
  explore(variable->getInit(), [&](const Stmt *node) {
    const auto *reference = dyn_cast<DeclRefExpr>(node);
    const ValueDecl *used = reference != nullptr ? reference->getDecl() : nullptr;
    if (const auto *other = dyn_cast_or_null<VarDecl>(used))
      isPure = isPure &&
               (knowledge.constantValueOf(other, site.function) ||
                (other->isStaticLocal() && other != variable && frame().variables.contains(other)));
    else if (const auto *function = dyn_cast_or_null<FunctionDecl>(used))
      isPure = isPure &&
               (!libraryNameOf(function).empty() || function->isInStdNamespace() ||
                isStandard(dyn_cast<RecordDecl>(function->getParent()), "complex") ||
                isStandard(dyn_cast<RecordDecl>(function->getParent()), "numeric_limits")) &&
               !knowledge.program.defines(libraryNameOf(function));
    else if (const auto *construction = dyn_cast<CXXConstructExpr>(node))
      isPure = isPure && isStandard(construction->getConstructor()->getParent(), "complex");
    isPure = isPure && !isa<CXXThisExpr, LambdaExpr>(node);
    return isPure;
  });
  return isPure;
}

void Lowering::declareVariable(const VarDecl *variable) {
  if (knowledge.constantValueOf(variable, site.function))
    return;
  const QualType type = variable->getType();
  const Expr *initial = variable->getInit();
  if (variable->hasGlobalStorage() && !isRecomputable(variable)) {
    if (initial != nullptr && !initial->isConstantInitializer(context(), type->isReferenceType()))
      refuse(nullptr, ir::Reason::UnsupportedConstruct,
             fmt::format("initialises the static '{}' on first use", variable->getNameAsString()));
    return;
  }
  if (variable->hasAttr<CleanupAttr>())
    refuse(nullptr, ir::Reason::CallWithEffects, "declares a variable with a cleanup function");
  if (!frame().isUserCode && type.isConstQualified() && isExtended(context(), type)) {
    const long double value = extendedValue(initial);
    frame().extended[variable] = value;
    return;
  }
  bindBounds(type);
  if (type->isReferenceType()) {
    const Place referent = snapshot(code, place(initial), nameOf(variable)).place;
    frame().variables[variable] = referent;
    return;
  }
  if (const ArrayType *array = context().getAsArrayType(type);
      array != nullptr && !constantSize(context(), type)) {
    const QualType element = context().getBaseElementType(array);
    const ir::Expr length =
        dividedExactly(bytesOf(type), constantSize(context(), element).value_or(1));
    if (!length || !element.isTrivialType(context()) ||
        (initial != nullptr && !isa<CXXConstructExpr>(initial)))
      refuseType(nullptr, type);
    const Place first = scratch(element, length, false, nameOf(variable));
    frame().variables[variable] = startOf(*first.object);
    return;
  }
  const Place object = isBuiltInResult(variable) ? frame().result : localObject(variable);
  frame().variables[variable] = object;
  if (initial != nullptr)
    initialize(object, type, initial);
}

bool Lowering::isBuiltInResult(const VarDecl *variable) {
  return variable != nullptr && variable->isNRVOVariable() && frames.size() > 1 &&
         !variable->getType().isTriviallyCopyableType(context());
}

void Lowering::bindParameter(const ParmVarDecl *parameter, const Value &argument) {
  const QualType type = parameter->getType();
  if (type->isReferenceType() || isAggregate(type)) {
    if (!argument.place)
      refuseType(nullptr, type);
    frame().variables[parameter] = snapshot(code, argument, nameOf(parameter)).place;
    return;
  }
  const Value value = convert(argument, type);
  if (value.number && !value.imaginary && value.number->op == ir::Op::Constant &&
      !knowledge.uses.of(frame().function).changed.contains(parameter)) {
    frame().variables[parameter] = storage.createScalar(Object::Kind::Constant, nameOf(parameter),
                                                        value.number->type, value.number);
    return;
  }
  const Place object = temporary(type, nameOf(parameter));
  write(object, type, value);
  frame().variables[parameter] = object;
}

Place Lowering::outsideClosure(const VarDecl *variable) {
  const auto *lambda =
      variable->hasInit() ? dyn_cast<LambdaExpr>(variable->getInit()->IgnoreUnlessSpelledInSource())
                          : nullptr;
  if (lambda == nullptr || lambda->isMutable() ||
      variable->getType()->getAsCXXRecordDecl() != lambda->getLambdaClass())
    return {};
  const bool isOwn =
      variable->hasLocalStorage() && variable->getParentFunctionOrMethod() == site.function;
  const auto isRecoverable = [&](const LambdaCapture &capture) {
    if (!isOwn || !capture.capturesVariable() || lambda->isInitCapture(&capture))
      return isOwn && capture.getCaptureKind() == LCK_This;
    return capture.getCaptureKind() == LCK_ByRef
               ? spellingAt(site, capture.getCapturedVar()).has_value()
               : inputs.isSteady(capture.getCapturedVar());
  };
  if (!llvm::all_of(lambda->captures(), isRecoverable))
    return {};
  const Place closure = temporary(variable->getType());
  const llvm::scope_exit leave([this] { frames.pop_back(); });
  frames.push_back({.function = site.function, .isUserCode = true, .self = inputs.self()});
  construct(closure, lambda);
  return closure;
}

Place Lowering::placeOf(const ValueDecl *declaration) {
  if (const auto own = frame().variables.find(declaration); own != frame().variables.end())
    return own->second;
  if (frame().extended.contains(declaration))
    refuseType(nullptr, declaration->getType());
  if (const auto known = dissolved.find(declaration); known != dissolved.end())
    return known->second;
  if (const auto *function = dyn_cast<FunctionDecl>(declaration))
    return functionPlace(function);
  const auto *variable = dyn_cast<VarDecl>(declaration);
  if (variable == nullptr)
    return inputs.variable(declaration);
  if (const auto &constant = knowledge.constantValueOf(variable, site.function))
    return dissolved[declaration] = storage.create(*constant, Code::beforeRegion);
  if (inParallel && variable->getTLSKind() != VarDecl::TLS_None)
    code.refuse(ir::Reason::ParallelRegion,
                fmt::format("each thread has its own '{}'", variable->getNameAsString()));
  if (Place closure = outsideClosure(variable))
    return closure;
  if (inputs.isTemporary(variable))
    return dissolved[declaration] = storage.create(
               objectOf(variable->getType(), variable->getNameAsString()), Code::beforeRegion);
  return inputs.variable(variable);
}

} // namespace looplift::frontend::lower
