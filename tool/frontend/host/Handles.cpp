#include "frontend/host/Handles.h"

#include "frontend/host/Libraries.h"
#include "frontend/host/Provenance.h"
#include "frontend/parse/Declarations.h"
#include "frontend/parse/Syntax.h"

#include <clang/AST/ExprCXX.h>

using namespace clang;

namespace looplift::frontend {
namespace {

using ir::TypeSet;

QualType withoutArrays(QualType type) { return {type->getBaseElementTypeUnsafe(), 0}; }

bool isNullOrLiteral(const Expr *value) {
  return isa<IntegerLiteral, GNUNullExpr, CXXNullPtrLiteralExpr, ImplicitValueInitExpr,
             StringLiteral>(unwrapped(value)->IgnoreParenCasts());
}

QualType typeBehind(const Expr *pointer) {
  const QualType type = pointer->IgnoreParenCasts()->getType();
  return type->isPointerType() || type->isArrayType()
             ? withoutArrays(QualType(type->getPointeeOrArrayElementType(), 0)).getCanonicalType()
             : QualType();
}

} // namespace

bool Handles::holdsPointers(QualType type) {
  type = withoutArrays(type);
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  return type->isFunctionType() || type->isReferenceType() || type->isMemberPointerType() ||
         (record && record->hasDefinition() && record->isDynamicClass()) ||
         (!type->isVoidType() && (types.own(type) & TypeSet(ir::Type::Pointer)));
}

void Handles::note(const Stmt *node, bool isStandard) {
  const auto *conversion = dyn_cast<CastExpr>(node);
  const auto *store = dyn_cast<BinaryOperator>(node);
  if (conversion && conversion->getCastKind() == CK_LValueToRValue) {
    if (conversion->getType()->isPointerType())
      harmless.insert(conversion->getSubExpr()->IgnoreParens());
  } else if (conversion && (!isStandard || conversion->getCastKind() == CK_LValueToRValueBitCast)) {
    noteCast(conversion);
  } else if (store && store->getOpcode() == BO_Assign && store->getType()->isPointerType() &&
             isNullOrLiteral(store->getRHS())) {
    harmless.insert(store->getLHS()->IgnoreParens());
  } else if (isa<MemberExpr, DeclRefExpr>(node)) {
    const auto *field = dyn_cast_or_null<FieldDecl>(holderNamedBy(cast<Expr>(node)));
    if (!field)
      return;
    if (harmless.contains(cast<Expr>(node)))
      noteMember(field);
    else
      noteStore(field, nullptr);
  } else if (const auto *call = dyn_cast<CallExpr>(node)) {
    noteCall(call);
  } else if (const auto *next = dyn_cast<VAArgExpr>(node); next && !isStandard) {
    hasDisguise |= holdsPointers(next->getType());
  } else if (const auto *allocation = dyn_cast<CXXNewExpr>(node)) {
    const FunctionDecl *allocator = allocation->getOperatorNew();
    hasDisguise |= !isStandard && !allocator->isReplaceableGlobalAllocationFunction();
  }
}

void Handles::noteCast(const CastExpr *conversion) {
  const Expr *operand = conversion->getSubExpr();
  const CastKind kind = conversion->getCastKind();
  const auto objectOf = [&](const Expr *side) {
    const bool isAddress =
        side->isPRValue() && side->getType()->isPointerType() && kind != CK_LValueToRValueBitCast;
    return withoutArrays(isAddress ? side->getType()->getPointeeType() : side->getType());
  };
  const QualType from = objectOf(operand);
  const QualType to = objectOf(conversion);
  if (kind == CK_DerivedToBase || kind == CK_UncheckedDerivedToBase) {
    records[nameOfRecord(to->getAsRecordDecl())].outer.insert(from->getAsRecordDecl());
  } else if (kind == CK_BaseToDerived || kind == CK_Dynamic) {
    if (const RecordDecl *derived = to->getAsRecordDecl())
      records[nameOfRecord(from->getAsRecordDecl())].outer.insert(derived);
  } else if (kind == CK_PointerToIntegral || kind == CK_IntegralToPointer || kind == CK_ToUnion) {
    hasDisguise |= !isNullOrLiteral(operand);
  } else if (kind == CK_BitCast || kind == CK_LValueBitCast || kind == CK_LValueToRValueBitCast) {
    const bool isNew = from->isVoidType() && isa<CallExpr>(operand->IgnoreParenCasts()) &&
                       allocations.isFresh(operand);
    if (isNew || isNullOrLiteral(operand) || harmless.contains(conversion) ||
        ASTContext::hasSameUnqualifiedType(from, to))
      return;
    hasDisguise |= holdsPointers(from) || holdsPointers(to);
    const std::pair change(types.own(from), types.own(to));
    if (!to->isVoidType() && !allocations.isFresh(operand) && !llvm::is_contained(casts, change))
      casts.push_back(change);
  }
}

void Handles::noteCall(const CallExpr *call) {
  const FunctionDecl *callee = call->getDirectCallee();
  if (!callee || libraryOf(callee, program) == ir::Library::Other)
    return;
  const std::string whole = callee->getNameAsString();
  StringRef name = whole;
  name.consume_front("__builtin_");
  const bool copiesAlike = (name == "memcpy" || name == "memmove") && call->getNumArgs() == 3 &&
                           typeBehind(call->getArg(0)) == typeBehind(call->getArg(1));
  if (!copiesAlike &&
      !llvm::is_contained({"free", "realloc", "memset", "posix_memalign", "fwrite"}, name))
    return;
  for (const Expr *argument : call->arguments())
    while (const auto *conversion = dyn_cast<CastExpr>(argument->IgnoreParens())) {
      harmless.insert(conversion);
      argument = conversion->getSubExpr();
    }
}

void Handles::noteMember(const FieldDecl *field) {
  const RecordDecl *parent = field->getParent();
  if (!records[nameOfRecord(parent)].named.insert(field).second)
    return;
  hasDisguise |= parent->isUnion() && holdsPointers(field->getType()) &&
                 libraryOf(parent, program) == ir::Library::Other;
  const RecordDecl *inner = withoutArrays(field->getType())->getAsRecordDecl();
  if (inner && field->getFieldIndex() == 0)
    records[nameOfRecord(inner)].outer.insert(parent);
}

void Handles::noteStore(const FieldDecl *field, const Expr *value) {
  if (value && isNullOrLiteral(value))
    return;
  noteMember(field);
  if (!withoutArrays(field->getType())->isRecordType() && holdsPointers(field->getType()))
    records[nameOfRecord(field->getParent())].isFilled = true;
}

bool Handles::share(QualType object, bool isLibrarys) {
  Visited visited;
  return share(object, isLibrarys, visited);
}

bool Handles::receive(QualType value) {
  return value->isPointerOrReferenceType() ? share(value->getPointeeType(), true)
                                           : share(value, false);
}

bool Handles::share(QualType object, bool isLibrarys, Visited &visited) {
  object = withoutArrays(object);
  if (isLibrarys && !holdsPointers(object))
    received |= object->isVoidType() ? TypeSet::others() : types.own(object);
  if (const RecordDecl *record = object->getAsRecordDecl())
    return share(record, isLibrarys, visited);
  if (!holdsPointers(object) || object->isFunctionType())
    return true;
  // Nothing shows a store to a pointer that is no member. Only a library makes one to these.
  const RecordDecl *target =
      object->getPointeeType().isNull() ? nullptr : object->getPointeeType()->getAsRecordDecl();
  return target && !target->getDefinition() && !records.contains(nameOfRecord(target));
}

bool Handles::share(const RecordDecl *record, bool isLibrarys, Visited &visited) {
  const std::string name = nameOfRecord(record);
  if (!visited.emplace(name, isLibrarys).second)
    return true;
  const auto *type = dyn_cast_or_null<CXXRecordDecl>(record->getDefinition());
  const QualType whole = record->getASTContext().getCanonicalTagType(record);
  // The compiler's va_list, and the C++ library's classes, are filled out of sight.
  if ((record->isImplicit() || libraryOf(record, program) == ir::Library::Cxx ||
       (type && type->isDynamicClass())) &&
      holdsPointers(whole))
    return false;
  if (type && !llvm::all_of(type->bases(), [&](const CXXBaseSpecifier &base) {
        return share(base.getType(), isLibrarys, visited);
      }))
    return false;
  const auto found = records.find(name);
  if (found == records.end())
    return true;
  const Record &uses = found->second;
  sharedFields.insert(uses.named.begin(), uses.named.end());
  return !uses.isFilled && llvm::all_of(uses.named, [&](const FieldDecl *field) {
    const QualType member = field->getType();
    return member->isPointerType() ? share(member->getPointeeType(), true, visited)
                                   : share(member, isLibrarys, visited);
  }) && llvm::all_of(uses.outer, [&](const RecordDecl *outer) {
    return libraryOf(outer, program) == ir::Library::Cxx || share(outer, isLibrarys, visited);
  });
}

TypeSet Handles::handedOut() const {
  TypeSet all = received;
  for (TypeSet before; std::exchange(before, all) != all;)
    for (const auto &[from, to] : casts)
      if (from & all)
        all |= to;
  return all;
}

} // namespace looplift::frontend
