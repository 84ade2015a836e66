#include "frontend/lower/values/Types.h"

#include "frontend/parse/Declarations.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/AST/Expr.h>
#include <clang/AST/RecordLayout.h>
#include <clang/AST/Stmt.h>

#include <array>
#include <bit>
#include <limits>

namespace looplift::frontend::lower {

using namespace clang;

namespace {

constexpr std::size_t maxSlots = 1024;
/// Arrays of pointers up to this length get a slot an element, so that each may point at a local.
constexpr std::int64_t maxSeparatePointers = 32;

std::int64_t bytesInSlots(const std::vector<Slot> &slots) {
  std::int64_t bytes = 0;
  for (const Slot &slot : slots)
    bytes += slot.length() * ir::sizeOf(slot.type);
  return bytes;
}

std::optional<std::vector<Part>> partsOfUnion(const RecordDecl *record) {
  const ASTContext &context = record->getASTContext();
  std::int64_t widest = 0;
  for (const FieldDecl *field : record->fields())
    widest = std::max(widest, constantSize(context, field->getType()).value_or(0));
  std::vector<Part> filled;
  for (const FieldDecl *field : record->fields()) {
    const auto slots = slotsOf(context, field->getType());
    if (!slots || field->isBitField())
      return std::nullopt;
    if (bytesInSlots(*slots) == widest)
      return std::vector{partOf(field)};
    if (!slots->empty())
      filled.push_back(partOf(field));
  }
  return filled.size() <= 1 ? std::optional(filled) : std::nullopt;
}

void addSlots(std::vector<Slot> &to, std::vector<Slot> slots, std::int64_t offset,
              const std::string &name) {
  for (Slot &slot : slots) {
    slot.offset += offset;
    if (!name.empty() && name.front() != '_')
      slot.path = "_" + name + slot.path;
    to.push_back(std::move(slot));
  }
}

std::optional<std::vector<Slot>> slotsOfArray(const ASTContext &context, QualType type) {
  const QualType element = context.getAsArrayType(type)->getElementType();
  const std::int64_t bytes = constantSize(context, type).value_or(0);
  const std::int64_t stride = constantSize(context, element).value_or(0);
  auto inner = slotsOf(context, element);
  if (!inner || bytes <= 0 || stride <= 0)
    return std::nullopt;
  const std::int64_t count = bytes / stride;
  if (count <= maxSeparatePointers &&
      llvm::any_of(*inner, [](const Slot &slot) { return slot.type == ir::Type::Pointer; })) {
    std::vector<Slot> slots;
    for (std::int64_t index = 0; index < count; ++index)
      addSlots(slots, *inner, index * stride, std::to_string(index));
    return slots;
  }
  for (Slot &slot : *inner)
    slot.dimensions.insert(slot.dimensions.begin(), {stride, count});
  return inner;
}

std::optional<std::vector<Slot>> slotsOfRecord(const RecordDecl *record) {
  const auto parts = wholePartsOf(record);
  if (!parts)
    return std::nullopt;
  std::vector<Slot> slots;
  for (const Part &part : *parts) {
    auto inner = slotsOf(record->getASTContext(), part.type);
    if (!inner || slots.size() + inner->size() > maxSlots)
      return std::nullopt;
    if (part.field == nullptr && part.type->isCharType())
      inner->front().isShared = true;
    addSlots(slots, std::move(*inner), part.offset, part.name());
  }
  for (Slot &slot : slots)
    slot.isShared = slot.isShared || record->isUnion();
  return slots;
}

/// Also `true ? (void)0 : trace()`, which a macro for debugging leaves.
bool doesNothing(const ASTContext &context, const Stmt *node) {
  if (isa<CompoundStmt, NullStmt>(node))
    return llvm::all_of(node->children(),
                        [&](const Stmt *each) { return doesNothing(context, each); });
  const auto *expr = dyn_cast<Expr>(node);
  if (expr == nullptr)
    return false;
  const auto *ternary = dyn_cast<ConditionalOperator>(expr->IgnoreParens());
  bool isFirst = false;
  if (ternary != nullptr && doesNothing(context, ternary->getCond()) &&
      ternary->getCond()->EvaluateAsBooleanCondition(isFirst, context))
    return doesNothing(context, isFirst ? ternary->getTrueExpr() : ternary->getFalseExpr());
  return !expr->HasSideEffects(context);
}

} // namespace

std::optional<ir::Type> scalarType(const ASTContext &context, QualType type) {
  using enum ir::Type;
  if (type->isPointerType() || type->isReferenceType() || type->isNullPtrType())
    return Pointer;
  if (type->isSpecificBuiltinType(BuiltinType::Double))
    return F64;
  if (type->isSpecificBuiltinType(BuiltinType::Float))
    return F32;
  if (!type->isIntegralOrEnumerationType() || type->isBitIntType())
    return std::nullopt;
  if (context.getIntWidth(type) == 1)
    return Bool;
  static constexpr std::array integers{I8, U8, I16, U16, I32, U32, I64, U64};
  const std::size_t index = 2 * std::countr_zero(context.getTypeSize(type) / 8) +
                            (type->isSignedIntegerOrEnumerationType() ? 0 : 1);
  return index < integers.size() ? std::optional(integers.at(index)) : std::nullopt;
}

std::optional<ir::Type> complexPartType(const ASTContext &context, QualType type) {
  if (!type->isComplexType())
    return std::nullopt;
  return scalarType(context, type->castAs<ComplexType>()->getElementType());
}

bool isExtended(const ASTContext &context, QualType type) {
  return type->isSpecificBuiltinType(BuiltinType::LongDouble) &&
         llvm::APFloat::semanticsPrecision(context.getFloatTypeSemantics(type)) ==
             std::numeric_limits<long double>::digits;
}

bool isAggregate(QualType type) {
  return type->isRecordType() || type->isArrayType() || type->isVectorType() ||
         type->isMemberFunctionPointerType();
}

const ConstantArrayType *asFixedArray(const ASTContext &context, QualType type) {
  if (const auto *lanes = type->getAs<VectorType>(); lanes != nullptr && !type->isExtVectorType())
    type = context.getConstantArrayType(lanes->getElementType(),
                                        llvm::APInt(64, lanes->getNumElements()), nullptr,
                                        ArraySizeModifier::Normal, 0);
  return context.getAsConstantArrayType(type);
}

std::optional<std::int64_t> constantSize(const ASTContext &context, QualType type) {
  if (type->isIncompleteType() || type->isFunctionType() || type->isDependentType())
    return std::nullopt;
  const VariableArrayType *array = context.getAsVariableArrayType(type);
  if (array == nullptr)
    return context.getTypeSizeInChars(type).getQuantity();
  const auto element = constantSize(context, array->getElementType());
  Expr::EvalResult bound;
  if (!element || array->getSizeExpr() == nullptr ||
      !array->getSizeExpr()->EvaluateAsInt(bound, context))
    return std::nullopt;
  return *element * bound.Val.getInt().getExtValue();
}

std::string Part::name() const { return field != nullptr ? field->getName().str() : ""; }

Part partOf(const FieldDecl *field) {
  return {field->getType(),
          static_cast<std::int64_t>(field->getASTContext().getFieldOffset(field) / 8), field};
}

BitField bitFieldOf(const FieldDecl *field) {
  return {static_cast<int>(field->getASTContext().getFieldOffset(field) % 8),
          static_cast<int>(field->getBitWidthValue())};
}

std::int64_t offsetOfBase(const CXXRecordDecl *derived, const CXXRecordDecl *base) {
  return derived->getASTContext()
      .getASTRecordLayout(derived)
      .getBaseClassOffset(base)
      .getQuantity();
}

std::optional<std::vector<Part>> partsOf(const RecordDecl *record) {
  record = record->getDefinition();
  if (record == nullptr)
    return std::nullopt;
  if (record->isUnion())
    return partsOfUnion(record);
  std::vector<Part> parts;
  if (const auto *derived = dyn_cast<CXXRecordDecl>(record)) {
    if (derived->getNumVBases() != 0)
      return std::nullopt;
    for (const CXXBaseSpecifier &base : derived->bases())
      parts.push_back(
          {base.getType(), offsetOfBase(derived, base.getType()->getAsCXXRecordDecl()), nullptr});
  }
  for (const FieldDecl *field : record->fields())
    if (!field->isUnnamedBitField())
      parts.push_back(partOf(field));
  return parts;
}

std::optional<std::vector<Part>> wholePartsOf(const RecordDecl *record) {
  const auto parts = partsOf(record);
  if (!parts)
    return std::nullopt;
  std::vector<Part> whole;
  std::int64_t next = 0;
  for (const Part &part : *parts) {
    if (part.field == nullptr || !part.field->isBitField()) {
      whole.push_back(part);
      continue;
    }
    const QualType byte = QualType(record->getASTContext().UnsignedCharTy)
                              .withCVRQualifiers(part.type.getCVRQualifiers());
    for (next = std::max(next, part.offset); next < part.offset + bitFieldOf(part.field).bytes();)
      whole.push_back({byte, next++, nullptr});
  }
  return whole;
}

std::optional<std::vector<Slot>> slotsOf(const ASTContext &context, QualType type) {
  if (const auto scalar = scalarType(context, type))
    return std::vector<Slot>{{.type = *scalar}};
  if (const auto part = complexPartType(context, type))
    return std::vector<Slot>{{.type = *part, .path = "_re"},
                             {.offset = ir::sizeOf(*part), .type = *part, .path = "_im"}};
  if (type->isMemberFunctionPointerType())
    return std::vector<Slot>{{.type = ir::Type::Pointer}, {.offset = 8, .type = ir::Type::Pointer}};
  if (const ConstantArrayType *array = asFixedArray(context, type))
    type = QualType(array, 0);
  if (type->isArrayType())
    return slotsOfArray(context, type);
  const RecordDecl *record = type->getAsRecordDecl();
  if (isStandard(record, "function"))
    return std::vector<Slot>{{.type = ir::Type::Pointer}};
  return record != nullptr ? slotsOfRecord(record) : std::nullopt;
}

bool isQuietlyDestroyed(QualType type) {
  const CXXRecordDecl *record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (record == nullptr || !record->hasDefinition() || record->hasTrivialDestructor() ||
      isStandard(record, "function"))
    return true;
  // All that a local vector owns is scratch memory: taking over another's would store a pointer.
  if (isStandard(record, "vector")) {
    const TemplateArgumentList &arguments =
        cast<ClassTemplateSpecializationDecl>(record)->getTemplateArgs();
    return isQuietlyDestroyed(arguments[0].getAsType()) &&
           isStandard(arguments[1].getAsType()->getAsCXXRecordDecl(), "allocator");
  }
  const CXXDestructorDecl *destructor = record->getDestructor();
  if (destructor != nullptr && !destructor->isDefaulted()) {
    const auto *body = dyn_cast_or_null<CompoundStmt>(destructor->getBody());
    if (body == nullptr || !doesNothing(destructor->getASTContext(), body))
      return false;
  }
  const auto isQuiet = [](const auto &part) { return isQuietlyDestroyed(part.getType()); };
  return llvm::all_of(record->bases(), isQuiet) &&
         llvm::all_of(llvm::make_pointee_range(record->fields()), isQuiet);
}

} // namespace looplift::frontend::lower
