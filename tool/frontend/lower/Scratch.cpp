// Memory that a nest allocates for one iteration becomes a local array:
//   std::vector<double> flux(5);     double *w = malloc(n * sizeof *w);     double w[n];
// A length that is not a constant is assumed to be small, by a Require whose target is the array.
// A pointer that outlasts it is refused.
#include "frontend/lower/Lowering.h"
#include "frontend/lower/values/Numbers.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/Builtins.h>
#include <llvm/Support/SaveAndRestore.h>

namespace looplift::frontend::lower {

using namespace clang;

namespace {

constexpr std::int64_t assumedLength = 128;

/// Whether the user's own malloc, operator new or operator delete would notice an allocation.
bool replacesAllocation(const Program &program) {
  return llvm::any_of(std::array{"malloc", "calloc", "free", "_Znwm", "_Znam", "_ZdlPv", "_ZdlPvm"},
                      [&](const char *symbol) { return program.defines(symbol); });
}

void requireRoom(Code &code, Object &object, ir::Expr length, std::int64_t capacity) {
  ir::Stmt fits = ir::require(
      ir::binary(ir::Op::LessEqual, ir::convert(ir::Type::I64, length), count(capacity)),
      code.where);
  for (Slot &slot : object.slots) {
    fits.target = storageOf(code, object, slot);
    code.emit(fits);
  }
}

} // namespace

Place Lowering::scratch(QualType element, ir::Expr length, bool isAllocated, std::string name) {
  const std::int64_t capacity = ir::asInteger(length).value_or(assumedLength);
  // Outside a loop it is the host's to allocate: such arrays are large, and last.
  if (code.startOfIteration() == Code::beforeRegion || capacity < 0 || capacity > maxObjectBytes ||
      !constantSize(context(), element) || !element.isTriviallyCopyableType(context()) ||
      element->isPointerType() || (isAllocated && replacesAllocation(knowledge.program)))
    refuse(nullptr, ir::Reason::CallWithEffects, "allocates memory");
  const llvm::APInt bound(64, std::max<std::int64_t>(capacity, 1));
  Object array = objectOf(
      context().getConstantArrayType(element, bound, nullptr, ArraySizeModifier::Normal, 0),
      std::move(name));
  array.isAllocated = isAllocated;
  const Place whole =
      storage.create(std::move(array), isAllocated ? code.startOfIteration() : code.tick());
  if (!ir::asInteger(length))
    requireRoom(code, *whole.object, length, capacity);
  return firstElement(whole, bytesOf(element));
}

bool Lowering::isScratch(const Place &place) {
  if (place.kind == Place::Kind::Choice)
    return llvm::all_of(place.choices, isScratch);
  return place.object != nullptr ? place.object->isAllocated
                                 : place.expr == ir::zero(ir::Type::Pointer);
}

Place Lowering::newExpression(const CXXNewExpr *expr) {
  const QualType element = expr->getAllocatedType();
  const Expr *initial = expr->getInitializer();
  const bool isPlaced = expr->getOperatorNew()->isReservedGlobalPlacementOperator();
  if ((isPlaced ? expr->isArray() : expr->getNumPlacementArgs() != 0) ||
      (element->isRecordType() && element->getAsCXXRecordDecl()->isDynamicClass()) ||
      knowledge.program.isUserCode(expr->getOperatorNew()))
    refuseSyntax(expr);
  const ir::Expr length =
      expr->isArray() ? code.snapshot(ir::convert(ir::Type::I64,
                                                  number(expr->getArraySize().value_or(nullptr))))
                      : count(1);
  const Place first = isPlaced ? snapshot(code, place(expr->getPlacementArg(0))).place
                               : scratch(element, length, true);
  if (initial == nullptr)
    return first;
  const llvm::SaveAndRestore innermost(allocated, unwrapped(initial));
  if (!expr->isArray()) {
    initialize(first, element, initial);
    return first;
  }
  const auto *constructor = dyn_cast<CXXConstructExpr>(initial);
  if (constructor == nullptr && !isa<ImplicitValueInitExpr>(initial))
    refuseSyntax(expr);
  code.repeat(length, [&](ir::Expr index) {
    const Place each = advance(first, index, bytesOf(element));
    if (constructor != nullptr)
      runConstructor(each, constructor, element);
    else
      clear(each, element);
  });
  return first;
}

Place Lowering::allocation(const CastExpr *expr) {
  const auto *request = dyn_cast<CallExpr>(expr->getSubExpr()->IgnoreParens());
  const FunctionDecl *callee = request != nullptr ? request->getDirectCallee() : nullptr;
  const unsigned builtin = callee != nullptr ? callee->getBuiltinID() : 0;
  if ((builtin != Builtin::BImalloc && builtin != Builtin::BIcalloc) ||
      !expr->getType()->isPointerType() || knowledge.program.definitionOf(callee) != nullptr)
    return {};
  const QualType element = expr->getType()->getPointeeType();
  ir::Expr bytes = count(1);
  for (const Value &factor : operandsOf(request, {request->getArgs(), request->getNumArgs()}))
    bytes = ir::binary(ir::Op::Multiply, bytes, convert(factor, context().LongTy).number);
  const std::int64_t size = constantSize(context(), element).value_or(0);
  const ir::Expr length = size > 0 ? dividedExactly(bytes, size) : ir::Expr();
  if (!length)
    refuse(expr, ir::Reason::CallWithEffects, "allocates memory");
  const Place first = scratch(element, length, true);
  if (builtin == Builtin::BIcalloc)
    code.repeat(length,
                [&](ir::Expr index) { clear(advance(first, index, count(size)), element); });
  return first;
}

std::optional<Value> Lowering::storageOfVector(const Call &call) {
  const auto *owner = dyn_cast<ClassTemplateSpecializationDecl>(call.callee->getDeclContext());
  if (!isStandard(owner, "_Vector_base") || call.callee->getIdentifier() == nullptr ||
      !isAll(call.self, Place::Kind::Local))
    return std::nullopt;
  if (call.callee->getName() == "_M_allocate")
    return scratch(owner->getTemplateArgs()[0].getAsType(), call.arguments.front().number, true);
  if (call.callee->getName() == "_M_deallocate" && isScratch(call.arguments.front().place))
    return Value();
  return std::nullopt;
}

} // namespace looplift::frontend::lower
