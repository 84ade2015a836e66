#include "frontend/lower/values/Constants.h"

#include "frontend/lower/values/Types.h"

#include <clang/AST/Attr.h>

#include <map>

namespace looplift::frontend::lower {

using namespace clang;

namespace {

constexpr std::int64_t maxScalars = 1024;

/// By byte offset.
using Scalars = std::map<std::int64_t, ir::Expr>;

ir::Expr numberOf(const APValue &value, std::optional<ir::Type> type) {
  if (type && ir::isInteger(*type) && value.isInt())
    return ir::integer(*type,
                       static_cast<std::int64_t>(value.getInt().extOrTrunc(64).getZExtValue()));
  if (type && ir::isFloat(*type) && value.isFloat())
    return ir::real(*type, value.getFloat().convertToDouble());
  return {};
}

void gather(const ASTContext &context, const APValue &value, QualType type, std::int64_t offset,
            Scalars &scalars) {
  if (const auto part = complexPartType(context, type); part && value.isComplexFloat()) {
    scalars[offset] = ir::real(*part, value.getComplexFloatReal().convertToDouble());
    scalars[offset + ir::sizeOf(*part)] =
        ir::real(*part, value.getComplexFloatImag().convertToDouble());
  } else if (value.isArray()) {
    const QualType element = context.getAsArrayType(type)->getElementType();
    const std::int64_t stride = constantSize(context, element).value_or(0);
    for (unsigned index = 0; index < value.getArraySize(); ++index)
      gather(context,
             index < value.getArrayInitializedElts() ? value.getArrayInitializedElt(index)
                                                     : value.getArrayFiller(),
             element, offset + index * stride, scalars);
  } else if (value.isStruct()) {
    unsigned base = 0;
    for (const Part &part : partsOf(type->getAsRecordDecl()).value_or(std::vector<Part>()))
      if (part.field == nullptr)
        gather(context, value.getStructBase(base++), part.type, offset + part.offset, scalars);
      else if (!part.field->isMutable() && !part.field->isBitField())
        gather(context, value.getStructField(part.field->getFieldIndex()), part.type,
               offset + part.offset, scalars);
  } else if (const ir::Expr number = numberOf(value, scalarType(context, type))) {
    scalars[offset] = number;
  }
}

/// An object of the type with no values yet, unless it is too large.
std::optional<Object> blankObject(const ASTContext &context, QualType type, std::string name) {
  auto slots = slotsOf(context, type);
  if (!slots)
    return std::nullopt;
  std::int64_t scalars = 0;
  for (const Slot &slot : *slots)
    scalars += slot.type == ir::Type::Pointer ? maxScalars + 1 : slot.length();
  if (scalars > maxScalars)
    return std::nullopt;
  return Object{.kind = Object::Kind::Constant,
                .name = std::move(name),
                .bytes = constantSize(context, type).value_or(0),
                .slots = std::move(*slots)};
}

std::optional<Object> filled(Object object, const Scalars &scalars) {
  for (Slot &slot : object.slots) {
    std::vector<ir::Expr> values;
    for (const auto [offset, value] : scalars)
      if (slot.find(offset))
        values.push_back(value);
    if (std::ssize(values) != slot.length())
      return std::nullopt;
    slot.storage = slot.dimensions.empty()
                       ? values.front()
                       : ir::constantTable(object.name + slot.path, slot.type, std::move(values));
  }
  return object;
}

} // namespace

std::optional<Object> constantObject(const VarDecl *variable) {
  const ASTContext &context = variable->getASTContext();
  const VarDecl *initialized = nullptr;
  const Expr *initial =
      isa<ParmVarDecl>(variable) ? nullptr : variable->getAnyInitializer(initialized);
  if (initial == nullptr || initial->isValueDependent() || variable->isWeak())
    return std::nullopt;
  const QualType type = initialized->getType();
  if (context.getBaseElementType(type).isVolatileQualified())
    return std::nullopt;
  auto object = blankObject(context, type, variable->getName().str());
  const APValue *value = object ? initialized->evaluateValue() : nullptr;
  if (!object || value == nullptr)
    return std::nullopt;
  Scalars scalars;
  gather(context, *value, type, 0, scalars);
  return filled(std::move(*object), scalars);
}

std::optional<Object> constantObject(const ASTContext &context, const StringLiteral *text) {
  auto object = blankObject(context, text->getType(), "text");
  if (!object)
    return std::nullopt;
  const Slot &letters = object->slots.front();
  Scalars scalars;
  for (std::int64_t index = 0; index < letters.length(); ++index)
    scalars[index * ir::sizeOf(letters.type)] =
        ir::integer(letters.type, index < text->getLength() ? text->getCodeUnit(index) : 0);
  return filled(std::move(*object), scalars);
}

ir::Expr constantNumber(const ASTContext &context, const Expr *expr) {
  const auto type = scalarType(context, expr->getType());
  Expr::EvalResult result;
  if (!type || *type == ir::Type::Pointer || expr->isValueDependent() ||
      !expr->EvaluateAsRValue(result, context) || result.HasSideEffects)
    return {};
  return numberOf(result.Val, type);
}

} // namespace looplift::frontend::lower
