// memcpy, memmove, memset and the assignment or filling of vectors, as loops over the static
// element type.
#include "frontend/lower/Lowering.h"
#include "frontend/lower/values/Constants.h"
#include "frontend/lower/values/Numbers.h"

#include <clang/AST/DeclTemplate.h>

namespace looplift::frontend::lower {

using namespace clang;
using ir::Op;
using ir::Type;

namespace {

/// What an argument pointed at before it became a `void *` or a `char *`.
QualType pointeeOf(const Expr *call, unsigned index) {
  const Expr *pointer = cast<CallExpr>(call)->getArg(index)->IgnoreParens();
  while (const auto *conversion = dyn_cast<CastExpr>(pointer)) {
    const QualType pointee = pointer->getType()->getPointeeType();
    if ((conversion->getCastKind() != CK_BitCast && conversion->getCastKind() != CK_NoOp) ||
        pointee.isNull() || !(pointee->isVoidType() || pointee->isCharType()))
      break;
    pointer = conversion->getSubExpr()->IgnoreParens();
  }
  return pointer->getType()->getPointeeType();
}

/// The bytes of an object that belong to no member.
std::vector<std::int64_t> paddingOf(const ASTContext &context, QualType type) {
  std::vector<std::int64_t> padding;
  const auto slots = type->isRecordType() ? slotsOf(context, type) : std::nullopt;
  for (std::int64_t byte = 0; slots && byte < constantSize(context, type); ++byte)
    if (llvm::none_of(*slots, [&](const Slot &slot) { return slot.find(byte).has_value(); }))
      padding.push_back(byte);
  return padding;
}

QualType firstArgumentOf(QualType instance) {
  return cast<ClassTemplateSpecializationDecl>(instance->getAsRecordDecl())
      ->getTemplateArgs()[0]
      .getAsType();
}

/// A scalar of which every byte is `byte`.
Value repeatedByte(Type type, ir::Expr byte) {
  if (byte == ir::zero(Type::U8))
    return type == Type::Pointer ? Value(nullPlace()) : Value(ir::zero(type));
  const ir::Expr bits = ir::binary(Op::Multiply, ir::convert(Type::U64, byte),
                                   ir::integer(Type::U64, 0x0101010101010101));
  return ir::isFloat(type)
             ? ir::bitCast(type, ir::convert(type == Type::F32 ? Type::U32 : Type::U64, bits))
             : ir::convert(type, bits);
}

} // namespace

void Lowering::forEachElement(const Call &call, QualType type, const Place &to, const Place &from,
                              llvm::function_ref<void(Type, const Place &, const Place &)> visit) {
  const ir::Expr bytes = call.arguments[2].number;
  const auto sizeOf = [&](QualType each) { return constantSize(context(), each).value_or(0); };
  // Whole rows keep their subscripts.
  while (type->isArrayType() && (sizeOf(type) == 0 || !dividedExactly(bytes, sizeOf(type)) ||
                                 context().getBaseElementType(type)->isRecordType()))
    type = context().getAsArrayType(type)->getElementType();
  const std::int64_t size = sizeOf(type);
  if (size == 0 || size > (type->isRecordType() ? maxObjectBytes : size))
    refuse(call.syntax, ir::Reason::UnsupportedType,
           "fills or copies bytes of an unknown or very large type");
  ir::Expr elements = dividedExactly(bytes, size);
  if (!elements) {
    if (ir::asInteger(bytes))
      refuse(call.syntax, ir::Reason::UnsupportedConstruct, "fills or copies part of an element");
    const ir::Expr total = ir::convert(Type::I64, bytes);
    code.require(ir::binary(Op::Equal, ir::binary(Op::Remainder, total, count(size)), count(0)));
    elements = ir::binary(Op::Divide, total, count(size));
  }
  const bool showsPadding = !isAll(to, Place::Kind::Local) && !isAll(from, Place::Kind::Local);
  const auto padding = showsPadding ? paddingOf(context(), type) : std::vector<std::int64_t>();
  code.repeat(elements, [&](ir::Expr index) {
    const auto nth = [&](const Place &first) {
      return elements == count(1) ? first : advance(first, index, count(size));
    };
    forEachScalar(type, nth(to), nth(from), visit);
    for (const std::int64_t byte : padding)
      visit(Type::U8, member(nth(to), byte, "padding"), member(nth(from), byte, "padding"));
  });
}

void Lowering::copyBytes(const Call &call, bool mayOverlap) {
  const Place to = snapshot(code, call.arguments[0]).place;
  const Place from = snapshot(code, call.arguments[1]).place;
  const ir::Expr bytes = call.arguments[2].number;
  const QualType target = pointeeOf(call.syntax, 0);
  const QualType source = pointeeOf(call.syntax, 1);
  if (!to || !from || !bytes || target.isNull() || source.isNull())
    refuseCall(call);
  // A local object can be read or written as any type, so the side in memory sets the type.
  const auto alignment = [&](QualType type) {
    return type->isIncompleteType() ? 0 : context().getTypeAlign(type);
  };
  const bool isToLocal = isAll(to, Place::Kind::Local);
  const bool isFromLocal = isAll(from, Place::Kind::Local);
  const bool usesSource =
      alignment(source) != 0 && !isFromLocal &&
      (isToLocal || alignment(target) == 0 || alignment(source) < alignment(target));
  const auto isCopy = [](const Frame &each) {
    return each.function->isInStdNamespace() && each.function->getIdentifier() != nullptr &&
           llvm::is_contained({"copy", "copy_n", "move"}, each.function->getName());
  };
  const bool mayShareObject = to.object == from.object || to.kind == Place::Kind::Choice ||
                              from.kind == Place::Kind::Choice;
  // std::copy promises that copying upwards is right.
  const auto caller = llvm::find_if(llvm::reverse(frames), [](const Frame &each) {
    return each.isUserCode || !isFromSystemHeader(each.function);
  });
  if (mayOverlap && mayShareObject && std::none_of(frames.rbegin(), caller, isCopy)) {
    const ir::Expr ahead = pointers.distance(to, from, count(1));
    code.require(ir::binary(Op::Or, ir::binary(Op::LessEqual, ahead, count(0)),
                            ir::binary(Op::GreaterEqual, ahead, ir::convert(Type::I64, bytes))));
  }
  const QualType type = usesSource ? source : target;
  if ((isToLocal || isFromLocal) && !ASTContext::hasSameUnqualifiedType(target, source) &&
      !paddingOf(context(), context().getBaseElementType(type)).empty())
    refuseType(call.syntax, type);
  forEachElement(call, type, to, from, [&](Type scalar, const Place &one, const Place &other) {
    storage.store(one, storage.load(other, scalar));
  });
}

void Lowering::setBytes(const Call &call) {
  const QualType type = pointeeOf(call.syntax, 0);
  if (type.isNull() || !call.arguments[1].number || !call.arguments[2].number)
    refuseCall(call);
  const ir::Expr byte = code.snapshot(ir::convert(Type::U8, call.arguments[1].number));
  forEachElement(call, type, snapshot(code, call.arguments[0]).place, {},
                 [&](Type scalar, const Place &target, const Place &) {
                   storage.store(target, repeatedByte(scalar, byte));
                 });
}

std::pair<Place, ir::Expr> Lowering::extentOfVector(const Place &object, QualType vector) {
  // Both standard libraries keep three pointers: begin, end, and the end of the block.
  std::vector<Place> ends;
  forEachScalar(vector, object, {}, [&](Type scalar, const Place &each, const Place &) {
    ends.push_back(storage.load(each, scalar).place);
  });
  if (ends.size() != 3)
    refuseType(nullptr, vector);
  return {ends[0], pointers.distance(ends[1], ends[0], bytesOf(firstArgumentOf(vector)))};
}

void Lowering::assignVector(const Place &to, const Place &from, QualType vector) {
  const QualType element = firstArgumentOf(vector);
  const bool isNested = isStandard(element->getAsCXXRecordDecl(), "vector");
  if (element->isBooleanType() || !(isNested || element.isTriviallyCopyableType(context())))
    refuseType(nullptr, vector);
  const ir::Expr size = bytesOf(element);
  const auto target = extentOfVector(snapshot(code, to).place, vector);
  const auto source = extentOfVector(snapshot(code, from).place, vector);
  code.require(ir::binary(Op::Equal, target.second, source.second));
  code.repeat(source.second, [&](ir::Expr index) {
    const Place one = advance(target.first, index, size);
    const Place other = advance(source.first, index, size);
    if (isNested)
      assignVector(one, other, element);
    else
      copy(one, other, element);
  });
}

void Lowering::refill(const FreshVector &vector) {
  const QualType type = vector.variable->getType();
  const QualType element = firstArgumentOf(type);
  code.where = knowledge.program.locate(context(), vector.variable->getLocation());
  const auto extent = extentOfVector(placeOf(vector.variable), type);
  code.repeat(extent.second, [&](ir::Expr index) {
    const Place cell = advance(extent.first, index, bytesOf(element));
    if (vector.value != nullptr)
      write(cell, element, constantNumber(context(), vector.value));
    else
      clear(cell, element);
  });
}

} // namespace looplift::frontend::lower
