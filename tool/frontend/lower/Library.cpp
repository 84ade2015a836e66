// Library functions that have no body to inline, or whose body says too much.
#include "frontend/lower/Lowering.h"
#include "frontend/lower/values/Constants.h"
#include "frontend/lower/values/Numbers.h"
#include "frontend/parse/Syntax.h"
#include "ir/Intrinsic.h"

#include <clang/Basic/Builtins.h>
#include <clang/Basic/SourceManager.h>

namespace looplift::frontend::lower {

using namespace clang;

namespace {

/// Whether a copy does all that a move is seen to do: in `u[i] = flux(v[i])` the source dies.
/// A local target takes over the source's memory, unless that ends with its iteration.
bool isCopyEnough(const Code &code, const Place &to, const Place &from) {
  return from.object != nullptr && from.object->isTemporary &&
         (to.kind == Place::Kind::Memory ||
          (to.object != nullptr && code.loopsBackTo(from.object->born, to.object->born)));
}

template <class Node> bool contains(const Expr *expr) {
  bool found = false;
  explore(expr, [&](const Stmt *node) {
    found = found || isa<Node>(node);
    return !found;
  });
  return found;
}

/// Whether the compiler never puts code of its own in place of a call of this function of libm.
bool isAlwaysCalled(llvm::StringRef name, CompilerFamily compiler) {
  const std::optional<ir::Intrinsic> function = ir::libmFunction(name);
  if (!function)
    return false;
  if (name != "erf")
    name.consume_back("f");
  if (ir::factsOf(*function).accuracy == ir::Accuracy::Exact)
    return compiler == CompilerFamily::Gcc && llvm::is_contained({"round", "fmin", "fmax"}, name);
  return !llvm::is_contained({"pow", "sin", "cos", "exp2"}, name);
}

} // namespace

std::optional<Value> Lowering::callWithResults(llvm::StringRef name, const Call &call) {
  const Values &arguments = call.arguments;
  if (arguments.size() < 2 || !arguments[0].number || !ir::isFloat(arguments[0].number->type) ||
      !arguments[1].place)
    return std::nullopt;
  const ir::Expr x = code.snapshot(arguments[0].number);
  if (name == "sincos" || name == "sincosf") {
    storage.store(arguments[1].place, realCall(ir::Intrinsic::Sin, {x}));
    storage.store(arguments.back().place, realCall(ir::Intrinsic::Cos, {x}));
    return Value();
  }
  if (name == "frexp" || name == "frexpf") {
    storage.store(arguments[1].place, ir::call(ir::Intrinsic::ExponentOf, ir::Type::I32, {x}));
    return ir::call(ir::Intrinsic::FractionOf, x->type, {x});
  }
  if (name == "modf" || name == "modff") {
    const ir::Expr whole = realCall(ir::Intrinsic::Trunc, {x});
    storage.store(arguments[1].place, whole);
    const ir::Expr rest = ir::select(ir::binary(ir::Op::Equal, x, whole), ir::zero(x->type),
                                     ir::binary(ir::Op::Subtract, x, whole));
    return realCall(ir::Intrinsic::Copysign, {rest, x});
  }
  return std::nullopt;
}

void Lowering::refuseOwnBuiltin(const Call &call, llvm::StringRef name) {
  refuse(call.syntax, ir::Reason::UnsupportedConstruct,
         "calls the program's own '" + name.str() +
             "', which the compiler may take for the C library's");
}

void Lowering::checkOwnBuiltin(const Call &call) {
  if (call.callee->getBuiltinID() == 0)
    return;
  // g++ forgets a builtin once it has read a definition.
  const FunctionDecl *definition = call.callee->getDefinition();
  if (options().compiler == CompilerFamily::Gcc && context().getLangOpts().CPlusPlus &&
      definition != nullptr && &definition->getASTContext() == &context() &&
      context().getSourceManager().isBeforeInTranslationUnit(definition->getLocation(),
                                                             call.syntax->getBeginLoc()))
    return;
  const llvm::StringRef name = libraryNameOf(call.callee);
  const bool mayBeFolded = llvm::all_of(call.arguments, [](const Value &each) {
    return each.number && each.number->op == ir::Op::Constant;
  });
  if (mayBeFolded || !isAlwaysCalled(name, options().compiler))
    refuseOwnBuiltin(call, name);
}

Folding Lowering::foldingOfPower(const Call &call) {
  const Expr *written = call.syntax;
  auto caller = frames.rbegin();
  for (; !caller->isUserCode && caller->function->isInStdNamespace() &&
         caller->function->getIdentifier() != nullptr && caller->function->getName() == "pow";
       ++caller)
    written = caller->call;
  const auto optimized = knowledge.optionsOf(caller->function).optimized;
  if (call.callee->getBuiltinID() == 0)
    return Folding::Never;
  if (optimized == FunctionOptions::Optimized::No) {
    // gcc divides for a -1 in the call itself even so.
    const Expr *own = llvm::cast<CallExpr>(call.syntax)->getArg(1);
    const ir::Expr number = constantNumber(context(), own);
    if (options().compiler == CompilerFamily::Clang || !number || number->real != -1)
      return Folding::Never;
    return contains<DeclRefExpr>(own) ? Folding::Perhaps : Folding::Always;
  }
  const auto *invocation = llvm::cast<CallExpr>(written);
  if (optimized != FunctionOptions::Optimized::Yes || invocation->getDirectCallee() == nullptr ||
      !invocation->getType()->isRealFloatingType())
    return Folding::Perhaps;
  // An exponent that comes through a parameter or a call is known only if the compiler inlines too.
  const Expr *exponent = invocation->getArg(1);
  const bool isOwnVariable = &*caller == &frames.front() && !contains<CallExpr>(exponent) &&
                             call.arguments[1].number->op != ir::Op::Constant;
  return isOwnVariable || constantNumber(caller->function->getASTContext(), exponent)
             ? Folding::Always
             : Folding::Perhaps;
}

std::optional<Value> Lowering::libraryCall(const Call &call) {
  const FunctionDecl *callee = call.callee;
  if (const auto *method = dyn_cast<CXXMethodDecl>(callee);
      method != nullptr && isStandard(method->getParent(), "vector") &&
      (method->isCopyAssignmentOperator() ||
       (method->isMoveAssignmentOperator() &&
        isCopyEnough(code, call.self, call.arguments.front().place)))) {
    assignVector(call.self, call.arguments.front().place, method->getFunctionObjectParameterType());
    return call.self;
  }
  if (auto value = storageOfVector(call))
    return value;
  if (auto value = callOnFunction(call))
    return value;
  if (auto value = callAlgorithm(call))
    return value;
  if (auto value = draw(call))
    return value;
  if (returnsItsArgument(callee))
    return call.arguments.front();
  const llvm::StringRef name = libraryNameOf(callee);
  if (name.empty())
    return std::nullopt;
  // std::sin(float) calls __builtin_sinf, which calls whatever the linker finds.
  if (name != callee->getName() && knowledge.program.defines(name) &&
      callee->getASTContext().BuiltinInfo.isLibFunction(callee->getBuiltinID()))
    refuseOwnBuiltin(call, name);
  if (name.starts_with("lgamma") && knowledge.usesSignOfGamma())
    refuse(call.syntax, ir::Reason::CallWithEffects, "calls 'lgamma', which sets 'signgam'");
  // gcc may give the sign bit of a float where it lies, and not 1.
  if (name.starts_with("signbit") && !context().getLangOpts().CPlusPlus &&
      call.arguments.front().number && call.arguments.front().number->type == ir::Type::F32 &&
      options().compiler != CompilerFamily::Clang)
    refuse(call.syntax, ir::Reason::UnsupportedConstruct,
           "uses 'signbit' of a float, whose value the compiler chooses");
  if (name == "prefetch" || name == "assume" ||
      (name == "free" && call.arguments.size() == 1 && isScratch(call.arguments[0].place)))
    return Value();
  if (name == "expect" || name == "expect_with_probability" || name == "assume_aligned")
    return call.arguments.front();
  // The standard library asks this only to choose between two ways to one result: std::advance.
  if (name == "constant_p" && frames.back().function->isInStdNamespace())
    return ir::zero(ir::Type::I32);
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
  if (!result)
    return std::nullopt;
  return mathCall(code, name, *result, call.arguments,
                  (name == "pow" || name == "powf") && call.arguments.size() == 2 &&
                          call.arguments[1].number
                      ? foldingOfPower(call)
                      : Folding::Never);
}

} // namespace looplift::frontend::lower
