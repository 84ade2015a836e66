// std::function. One in memory is inlined as it is written, with a branch for each callable that
// the program keeps in one. One that the region makes is only a pointer to what it calls:
//   integrate([&](double x) { return k * x; })     to a local copy of the lambda
//   std::transform(first, last, out, rate)         to `rate` itself, which no call changes
#include "frontend/lower/Lowering.h"

#include <fmt/format.h>

namespace looplift::frontend::lower {

using namespace clang;

namespace {

bool mayBeLocal(const Place &place) {
  return place.kind == Place::Kind::Local || llvm::any_of(place.choices, mayBeLocal);
}

} // namespace

void Lowering::addCallables(std::vector<Target> &targets, QualType type, bool isVirtual) {
  const auto resultOf = [](QualType function) {
    return function->castAs<FunctionType>()->getReturnType().getCanonicalType().getAsString();
  };
  for (const Callable &callable : knowledge.callables)
    if (const QualType own = callable.invoker->getType();
        callable.invoker->isVirtual() == isVirtual && signatureOf(own) == signatureOf(type) &&
        resultOf(own) == resultOf(type))
      targets.push_back({ir::load(ir::Type::Pointer,
                                  inputs.addressOf(callable.invoker->getParent(), callable.key)),
                         callable.invoker});
}

Place Lowering::targetOf(const Place &function) {
  if (function.kind == Place::Kind::Choice)
    return choice(function.expr, targetOf(function.choices[0]), targetOf(function.choices[1]));
  return function.kind == Place::Kind::Local ? storage.load(function, ir::Type::Pointer).place
                                             : function;
}

void Lowering::constructFunction(const Call &call) {
  const QualType type = call.arguments.size() == 1
                            ? call.callee->getParamDecl(0)->getType().getNonReferenceType()
                            : QualType();
  if (call.arguments.empty() || (!type.isNull() && type->isNullPtrType())) {
    storage.store(call.self, nullPlace());
    return;
  }
  const auto *constructor = llvm::cast<CXXConstructorDecl>(call.callee);
  const Place &given = call.arguments.front().place;
  if (constructor->isCopyOrMoveConstructor()) {
    storage.store(call.self, targetOf(given));
    if (constructor->isMoveConstructor())
      storage.store(given, nullPlace());
    return;
  }
  const ASTContext &home = constructor->getASTContext();
  const QualType kept = type.isNull() ? type : home.getSignatureParameterType(type);
  if (kept.isNull() || call.self.object == nullptr || !isStateless(kept) ||
      !kept.isTriviallyCopyableType(home))
    refuse(call.syntax, ir::Reason::CallWithEffects,
           "makes and destroys a 'std::function' whose callable has state of its own");
  const Place held = storage.create(objectOf(kept, ""), call.self.object->born);
  heldCallables[held.object] = kept;
  if (isAggregate(kept)) {
    copy(held, given, kept);
  } else {
    const bool isCell =
        constructor->getParamDecl(0)->getType()->isReferenceType() && !type->isFunctionType();
    const Value pointer = isCell ? read(given, kept) : Value(given);
    code.require(truth(pointer));
    write(held, kept, pointer);
  }
  storage.store(call.self, held);
}

Value Lowering::callOnTarget(const Place &target, const Call &call) {
  const bool asksIfSet = isa<CXXConversionDecl>(call.callee);
  if (target.kind == Place::Kind::Choice)
    return conditional(target.expr,
                       {[&] { return callOnTarget(target.choices[0], call); }, {}, true},
                       {[&] { return callOnTarget(target.choices[1], call); }, {}, true});
  Call other = call;
  if (target.kind == Place::Kind::Local && asksIfSet)
    return ir::boolean(true);
  if (target.kind == Place::Kind::Local) {
    llvm::SmallVector<QualType> types{
        call.callee->getASTContext().getLValueReferenceType(heldCallables.at(target.object))};
    for (const ParmVarDecl *parameter : call.callee->parameters())
      types.push_back(parameter->getType());
    other.arguments.insert(other.arguments.begin(), target);
    if (std::optional<Value> value = callModel("__looplift::__call", other, types))
      return *value;
    refuse(call.syntax, ir::Reason::UnseenCall, "calls through a pointer to an unknown function");
  }
  // The pointer is null if the function is empty.
  const ir::Expr isSet = truth(target);
  other.self = target;
  const auto onTarget = [&] { return invoke(other); };
  if (asksIfSet)
    return conditional(isSet, {onTarget}, {[] { return Value(ir::boolean(false)); }});
  code.require(isSet);
  return onTarget();
}

std::optional<Value> Lowering::callOnFunction(const Call &call) {
  const auto *method = dyn_cast<CXXMethodDecl>(call.callee);
  if (method == nullptr || !isStandard(method->getParent(), "function") || !mayBeLocal(call.self))
    return std::nullopt;
  if (isa<CXXConstructorDecl>(method)) {
    constructFunction(call);
    return Value();
  }
  if (method->getOverloadedOperator() != OO_Call && !isa<CXXConversionDecl>(method))
    refuse(call.syntax, ir::Reason::UnsupportedConstruct,
           fmt::format("calls '{}' of a 'std::function'", method->getNameAsString()));
  return callOnTarget(snapshot(code, targetOf(call.self)).place, call);
}

} // namespace looplift::frontend::lower
