// Library functions that have no body to inline, or whose body says too much.
#include "frontend/lower/Lowering.h"
#include "frontend/lower/Numbers.h"

namespace looplift::frontend::lower {

using namespace clang;

namespace {

/// Whether a copy does all that a move is seen to do: in `u[i] = flux(v[i])` the source dies.
bool isCopyEnough(const Place &to, const Place &from) {
  return to.kind == Place::Kind::Memory && from.object != nullptr && from.object->isTemporary;
}

} // namespace

std::optional<Value> Lowering::callWithResults(llvm::StringRef name, const Call &call) {
  const Values &arguments = call.arguments;
  if (arguments.size() < 2 || !arguments[0].number || !ir::isFloat(arguments[0].number->type) ||
      !arguments[1].place)
    return std::nullopt;
  const ir::Expr x = code.snapshot(arguments[0].number);
  if (name == "sincos" || name == "sincosf") {
    storage.store(arguments[1].place, realCall("sin", {x}));
    storage.store(arguments.back().place, realCall("cos", {x}));
    return Value();
  }
  if (name == "frexp" || name == "frexpf") {
    storage.store(arguments[1].place, ir::call("looplift::exponentOf", ir::Type::I32, {x}));
    return ir::call("looplift::fractionOf", x->type, {x});
  }
  if (name == "modf" || name == "modff") {
    const ir::Expr whole = realCall("trunc", {x});
    storage.store(arguments[1].place, whole);
    const ir::Expr rest = ir::select(ir::binary(ir::Op::Equal, x, whole), ir::zero(x->type),
                                     ir::binary(ir::Op::Subtract, x, whole));
    return realCall("copysign", {rest, x});
  }
  return std::nullopt;
}

std::optional<Value> Lowering::libraryCall(const Call &call) {
  const FunctionDecl *callee = call.callee;
  if (const auto *method = dyn_cast<CXXMethodDecl>(callee);
      method != nullptr && isStandard(method->getParent(), "vector") &&
      (method->isCopyAssignmentOperator() ||
       (method->isMoveAssignmentOperator() &&
        isCopyEnough(call.self, call.arguments.front().place)))) {
    assignVector(call.self, call.arguments.front().place, method->getFunctionObjectParameterType());
    return call.self;
  }
  if (auto value = storageOfVector(call))
    return value;
  if (returnsItsArgument(callee))
    return call.arguments.front();
  if (callee->getIdentifier() == nullptr ||
      (callee->getBuiltinID() == 0 && !(callee->isExternC() && isFromSystemHeader(callee))))
    return std::nullopt;
  llvm::StringRef name = callee->getName();
  name.consume_front("__builtin_");
  if (name == "prefetch" || name == "assume" ||
      (name == "free" && call.arguments.size() == 1 && isScratch(call.arguments[0].place)))
    return Value();
  if (name == "expect" || name == "expect_with_probability" || name == "assume_aligned")
    return call.arguments.front();
  if (llvm::is_contained({"memcpy", "memmove", "memset"}, name) && call.arguments.size() == 3) {
    moveTo(call.syntax);
    if (name == "memset")
      setBytes(call);
    else
      copyBytes(call, name == "memmove");
    return call.arguments.front();
  }
  if (auto value = callWithResults(name, call))
    return value;
  const QualType type = call.syntax->getType();
  const auto result =
      type->isComplexType() ? complexPartType(context(), type) : scalarType(context(), type);
  return result ? mathCall(code, name, *result, call.arguments) : std::nullopt;
}

} // namespace looplift::frontend::lower
