#include "frontend/host/Types.h"

#include "frontend/parse/Declarations.h"
#include "frontend/parse/Program.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>

using namespace clang;

namespace looplift::frontend {
namespace {

using ir::TypeSet;

QualType withoutArrays(QualType type) { return {type->getBaseElementTypeUnsafe(), 0}; }

std::vector<QualType> partsOf(const RecordDecl &record) {
  std::vector<QualType> parts;
  if (const auto *derived = dyn_cast<CXXRecordDecl>(&record))
    for (const CXXBaseSpecifier &base : derived->bases())
      parts.push_back(base.getType());
  for (const FieldDecl *field : record.fields())
    parts.push_back(field->getType());
  return parts;
}

std::vector<QualType> typeArguments(const RecordDecl *record) {
  std::vector<QualType> types;
  if (const auto *instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(record))
    for (const TemplateArgument &argument : instance->getTemplateArgs().asArray())
      if (argument.getKind() == TemplateArgument::Type)
        types.push_back(argument.getAsType());
  return types;
}

bool isSealed(const RecordDecl &record) {
  const StringRef name = record.getName();
  if (name == "_IO_FILE" ||
      (record.isInStdNamespace() &&
       llvm::is_contained({"ios_base", "basic_streambuf", "locale", "exception", "type_info"},
                          name)))
    return true;
  const auto *derived = dyn_cast_or_null<CXXRecordDecl>(record.getDefinition());
  // Any other class may add arrays to its base.
  return derived && record.isInStdNamespace() &&
         llvm::any_of(derived->bases(), [](const CXXBaseSpecifier &base) {
           return isSealed(*base.getType()->getAsRecordDecl());
         });
}

bool derivesFrom(QualType type, const RecordDecl &base) {
  const CXXRecordDecl *derived = type->getAsCXXRecordDecl();
  return derived && derived->hasDefinition() && derived->isDerivedFrom(cast<CXXRecordDecl>(&base));
}

/// Whether generic code can get an address out of it, as out of an iterator.
bool handsOutAddresses(const RecordDecl &record) {
  return llvm::any_of(record.decls(), [](const Decl *member) {
    const auto *method = dyn_cast_or_null<CXXMethodDecl>(member->getAsFunction());
    if (!method || method->isCopyAssignmentOperator() || method->isMoveAssignmentOperator())
      return false;
    const QualType result = method->getReturnType();
    if (isa<CXXConversionDecl>(method) || method->isOverloadedOperator())
      return result->isPointerOrReferenceType() && !method->isImplicit();
    return method->getIdentifier() && (method->getName() == "begin" || method->getName() == "data");
  });
}

TypeSet ownOfBuiltin(const BuiltinType &type) {
  switch (type.getKind()) {
  case BuiltinType::Bool:
    return TypeSet(ir::Type::Bool);
  case BuiltinType::Char_S:
  case BuiltinType::Char_U:
  case BuiltinType::SChar:
  case BuiltinType::UChar:
  case BuiltinType::Char8:
    return TypeSet(ir::Type::I8);
  case BuiltinType::Short:
  case BuiltinType::UShort:
  case BuiltinType::Char16:
    return TypeSet(ir::Type::I16);
  case BuiltinType::Int:
  case BuiltinType::UInt:
  case BuiltinType::WChar_S:
  case BuiltinType::WChar_U:
  case BuiltinType::Char32:
    return TypeSet(ir::Type::I32);
  case BuiltinType::Long:
  case BuiltinType::ULong:
  case BuiltinType::LongLong:
  case BuiltinType::ULongLong:
    return TypeSet(ir::Type::I64);
  case BuiltinType::Float:
    return TypeSet(ir::Type::F32);
  case BuiltinType::Double:
    return TypeSet(ir::Type::F64);
  case BuiltinType::Void:
    return TypeSet::all();
  default:
    return TypeSet::others();
  }
}

bool leadsToCode(QualType type, llvm::SmallPtrSetImpl<const RecordDecl *> &visited) {
  type = withoutArrays(type);
  if (type->isPointerOrReferenceType())
    return leadsToCode(type->getPointeeType(), visited);
  const RecordDecl *record = type->getAsRecordDecl();
  if (!record || !record->getDefinition() || isSealed(*record) || !visited.insert(record).second)
    return type->isFunctionType() || type->isMemberFunctionPointerType();
  const auto *derived = dyn_cast<CXXRecordDecl>(record);
  return (derived && derived->isPolymorphic()) ||
         llvm::any_of(partsOf(*record->getDefinition()),
                      [&](QualType part) { return leadsToCode(part, visited); });
}

} // namespace

bool leadsToCode(QualType type) {
  llvm::SmallPtrSet<const RecordDecl *, 16> visited;
  return leadsToCode(type, visited);
}

bool isStringView(QualType type) { return isStandard(type, "basic_string_view"); }

QualType containerElement(QualType type) {
  const bool isVector = isStandard(type, "vector");
  if (!isVector && !isStandard(type, "basic_string") && !isStandard(type, "valarray"))
    return {};
  const QualType element = typeArguments(type->getAsRecordDecl()).front();
  return isVector && element->isBooleanType() ? QualType() : element;
}

QualType cursorElement(QualType type) {
  const RecordDecl *record = type->getAsRecordDecl();
  if (record && (record->getName() == "__normal_iterator" || isStandard(record, "__wrap_iter")))
    type = typeArguments(record).front();
  return type->isObjectPointerType() || type->isVoidPointerType() ? type->getPointeeType()
                                                                  : QualType();
}

bool isBytewise(QualType type) {
  if (const auto *alias = type->getAs<TypedefType>();
      alias && alias->getDecl()->hasAttr<MayAliasAttr>())
    return true;
  return type->isVoidType() || type->isCharType() || type->isStdByteType();
}

bool isFlag(QualType type) {
  return (type.isVolatileQualified() && type->isScalarType()) || type->isAtomicType() ||
         isStandard(type, "atomic") || isStandard(type, "atomic_flag");
}

bool holdsArray(QualType type) {
  const RecordDecl *record = type->getAsRecordDecl();
  if (!record || !record->getDefinition())
    return type->isArrayType();
  return !isSealed(*record) && containerElement(type).isNull() &&
         llvm::any_of(partsOf(*record->getDefinition()), holdsArray);
}

TypeSet Types::own(QualType type) {
  type = withoutArrays(type).getAtomicUnqualifiedType();
  if (type->isPointerOrReferenceType())
    return TypeSet(ir::Type::Pointer);
  if (const auto *builtin = type->getAs<BuiltinType>())
    return ownOfBuiltin(*builtin);
  if (const auto *complex = type->getAs<ComplexType>())
    return own(complex->getElementType());
  if (const auto *vector = type->getAs<VectorType>())
    return own(vector->getElementType());
  if (const EnumDecl *enumeration = type->getAsEnumDecl(); enumeration && enumeration->isComplete())
    return own(enumeration->getIntegerType());
  const RecordDecl *record = type->getAsRecordDecl();
  if (!record)
    return type->isFunctionType() ? TypeSet() : TypeSet::others();
  return ownOfRecord(*record);
}

TypeSet Types::ownOfRecord(const RecordDecl &record) {
  if (const auto known = records.find(&record); known != records.end())
    return known->second;
  TypeSet types;
  if (isSealed(record))
    types = {};
  else if (!record.getDefinition())
    types = TypeSet::all();
  else
    for (const QualType part : partsOf(*record.getDefinition()))
      types |= own(part);
  return records[&record] = types;
}

ir::Reach Types::reach(QualType type) {
  const clang::Type *key = type.getCanonicalType().getTypePtr();
  if (const auto known = reaches.find(key); known != reaches.end())
    return known->second;
  ir::Reach result{own(type)};
  if (isStringView(type))
    return reaches[key] = {.own = result.own, .contents = TypeSet::numbers(), .viewsBytes = true};
  QualType innermost = type;
  while (!containerElement(innermost).isNull()) {
    innermost = containerElement(innermost);
    result.contents |= own(innermost);
  }
  Visited visited;
  result.beyond = outside(innermost, visited);
  // Moving the pointers in a container is not taken for a change of those that they lead to.
  if (innermost != type && innermost->isPointerType())
    result.beyond = result.beyond & TypeSet::numbers();
  result.viewsBytes = visited.bytes;
  Visited again{.skipsElements = true};
  result.exclusive = (result.beyond & TypeSet::numbers()) - outside(innermost, again);
  result.containsNumbers = innermost != type && innermost->isArithmeticType();
  return reaches[key] = result;
}

TypeSet Types::whole(QualType type, Visited &visited) { return own(type) | outside(type, visited); }

TypeSet Types::outside(QualType type, Visited &visited) {
  type = withoutArrays(type).getCanonicalType();
  if (!visited.types.insert(type.getTypePtr()).second)
    return {};
  if (type->isPointerOrReferenceType()) {
    visited.bytes = visited.bytes || isBytewise(type->getPointeeType());
    return whole(type->getPointeeType(), visited);
  }
  if (const QualType element = containerElement(type); !element.isNull())
    return visited.skipsElements && element->isArithmeticType() ? TypeSet()
                                                                : whole(element, visited);
  const RecordDecl *record = type->getAsRecordDecl();
  if (!record || !record->getDefinition() || isSealed(*record))
    return {};
  return outsideRecord(*record->getDefinition(), visited);
}

TypeSet Types::outsideRecord(const RecordDecl &record, Visited &visited) {
  const bool isUsers = program.isUserCode(&record);
  if (isUsers && handsOutAddresses(record) && !record.isLambda() &&
      llvm::any_of(partsOf(record), [](QualType part) { return part->isPointerOrReferenceType(); }))
    return TypeSet::all();
  if (isUsers && record.isLambda() && handsOutAddresses(record))
    return TypeSet::all();
  TypeSet types;
  for (const QualType part : partsOf(record))
    if (!isUsers || !withoutArrays(part)->isPointerOrReferenceType())
      types |= outside(part, visited);
  // The links of a list or a tree do not show the type of its elements, and nor does raw storage.
  // Nor does a base class show the class that it casts itself to.
  const bool hidesElements = types || (ownOfRecord(record) & TypeSet(ir::Type::I8));
  for (const QualType argument : typeArguments(&record))
    if (!isUsers && (hidesElements || derivesFrom(argument, record)))
      types |= whole(argument, visited);
  return types;
}

} // namespace looplift::frontend
