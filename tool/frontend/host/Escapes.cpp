#include "frontend/host/Escapes.h"

#include "frontend/host/Libraries.h"
#include "frontend/parse/Declarations.h"
#include "frontend/parse/Syntax.h"

#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>

using namespace clang;

namespace looplift::frontend {
namespace {

using Kind = ir::Escape::Kind;

/// What a pointer or a reference denotes, or null for any other argument.
QualType objectOf(const Expr *operand) {
  if (operand->isGLValue())
    return operand->getType();
  QualType object = operand->getType()->getPointeeType();
  for (const CastExpr *conversion = nullptr;
       !object.isNull() && object->isVoidType() &&
       (conversion = dyn_cast<CastExpr>(operand->IgnoreParens())) &&
       conversion->getSubExpr()->isPRValue() &&
       conversion->getSubExpr()->getType()->isPointerType();) {
    operand = conversion->getSubExpr();
    object = operand->getType()->getPointeeType();
  }
  return object;
}

} // namespace

Escapes::Root Escapes::rootOfPointee(const Expr *pointer) {
  pointer = unwrapped(pointer);
  if (const auto *conversion = dyn_cast<CastExpr>(pointer)) {
    const Expr *operand = conversion->getSubExpr();
    switch (conversion->getCastKind()) {
    case CK_NullToPointer:
      return {Kind::Nothing};
    case CK_NoOp:
    case CK_BitCast:
      return rootOfPointee(operand);
    case CK_ArrayToPointerDecay:
      return rootOfObject(operand);
    case CK_LValueToRValue:
      return {Kind::Block, operand->IgnoreParens()};
    default:
      return {};
    }
  }
  if (const auto *sum = dyn_cast<BinaryOperator>(pointer); sum && sum->isAdditiveOp())
    return rootOfPointee(sum->getLHS()->getType()->isPointerType() ? sum->getLHS() : sum->getRHS());
  if (const auto *address = dyn_cast<UnaryOperator>(pointer))
    return address->getOpcode() == UO_AddrOf ? rootOfObject(address->getSubExpr()) : Root();
  const auto *call = dyn_cast<CallExpr>(pointer);
  const Root element = call ? rootOfElement(call) : Root();
  return element.kind == Kind::Unbounded ? Root{Kind::Block, pointer} : element;
}

Escapes::Root Escapes::rootOfObject(const Expr *lvalue) {
  lvalue = lvalue->IgnoreParens();
  if (isa<StringLiteral, PredefinedExpr, MaterializeTemporaryExpr, CompoundLiteralExpr>(lvalue))
    return {Kind::Nothing};
  if (const auto *qualified = dyn_cast<ImplicitCastExpr>(lvalue))
    return qualified->getCastKind() == CK_NoOp ? rootOfObject(qualified->getSubExpr()) : Root();
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(lvalue))
    return rootOfPointee(element->getBase());
  if (const auto *target = dyn_cast<UnaryOperator>(lvalue))
    return target->getOpcode() == UO_Deref ? rootOfPointee(target->getSubExpr()) : Root();
  if (const auto *call = dyn_cast<CallExpr>(lvalue))
    return rootOfElement(call);
  const ValueDecl *holder = holderNamedBy(lvalue);
  if (!holder || holder->getType()->isReferenceType())
    return {};
  if (const auto *member = dyn_cast<MemberExpr>(lvalue); member && isa<FieldDecl>(holder))
    return member->isArrow() ? rootOfPointee(member->getBase()) : rootOfObject(member->getBase());
  return lvalue->getType()->isIncompleteType() ? Root() : Root{Kind::Variable, lvalue};
}

Escapes::Root Escapes::rootOfElement(const CallExpr *call) {
  const auto *method = dyn_cast_or_null<CXXMethodDecl>(call->getDirectCallee());
  const auto *member = dyn_cast<CXXMemberCallExpr>(call);
  if (!method ||
      !llvm::is_contained({"data", "front", "at", "operator[]"}, method->getNameAsString()))
    return {};
  if (!member && !isa<CXXOperatorCallExpr>(call))
    return {};
  const Expr *container =
      (member ? member->getImplicitObjectArgument() : call->getArg(0))->IgnoreParenImpCasts();
  if (!container->isGLValue())
    return {};
  if (isStandard(container->getType(), "vector"))
    return {Kind::Vector, container};
  return isStandard(container->getType(), "array") ? rootOfObject(container) : Root();
}

void Escapes::note(const Stmt *node, const FunctionDecl *within, ir::Library library) {
  provenance.note(node, within);
  handles.note(node, library == ir::Library::Cxx);
  if (const auto *list = dyn_cast<InitListExpr>(node))
    noteList(list);
  else if (const auto *parts = dyn_cast<CXXParenListInitExpr>(node))
    noteFields(parts->getType());
  else if (const auto *inherited = dyn_cast<CXXInheritedCtorInitExpr>(node))
    areHidden |= isForeign(inherited->getConstructor(), program);
  else if (const auto *store = dyn_cast<BinaryOperator>(node); store && store->isAssignmentOp())
    explore(store->getLHS(), [&](const Stmt *part) {
      if (const auto *name = dyn_cast<DeclRefExpr>(part); name && name->getType()->isPointerType())
        assigned.insert(name->getDecl());
      return store->getType()->isPointerType() && isa<Expr>(part) && cast<Expr>(part)->isGLValue();
    });
}

void Escapes::noteList(const InitListExpr *list) {
  const RecordDecl *record = list->getType()->getAsRecordDecl();
  if (!record || list->isTransparent())
    return;
  if (record->isUnion()) {
    if (const FieldDecl *field = list->getInitializedFieldInUnion())
      noteField(field, list->getNumInits() > 0 ? list->getInit(0) : nullptr);
    return;
  }
  const auto *derived = dyn_cast<CXXRecordDecl>(record);
  unsigned index = derived ? derived->getNumBases() : 0;
  for (const FieldDecl *field : record->fields())
    if (!field->isUnnamedBitField() && index < list->getNumInits())
      noteField(field, list->getInit(index++));
}

void Escapes::noteField(const FieldDecl *field, const Expr *value) {
  provenance.noteStore(field, value);
  handles.noteStore(field, value);
}

void Escapes::noteFields(QualType record) {
  if (const RecordDecl *declaration = record.getNonReferenceType()->getAsRecordDecl())
    for (const FieldDecl *field : declaration->fields())
      noteField(field, nullptr);
}

void Escapes::noteDeclaration(const VarDecl *variable) {
  if (variable->getInit())
    provenance.noteStore(variable, variable->getInit());
  if (isa<DecompositionDecl>(variable))
    noteFields(variable->getType());
  // Its function gets the variable's address, in a call that has no text.
  areHidden |= variable->hasAttr<CleanupAttr>();
}

void Escapes::noteName(const VarDecl *variable, bool takesAddress) {
  if (variable->hasGlobalStorage() && variable->isExternallyVisible() &&
      (!program.isUserCode(variable) ||
       program.definitionOf(variable)->hasDefinition() == VarDecl::DeclarationOnly) &&
      libraryOf(variable, program) == ir::Library::Other)
    globals[variable] |= takesAddress;
}

void Escapes::noteArgument(ir::HostFunction &function, const Expr *operand,
                           llvm::function_ref<std::optional<ir::Span>(const Expr *)> textOf) {
  if (operand->isPRValue() &&
      (operand->getType()->isArithmeticType() || operand->getType()->isEnumeralType()))
    return;
  const Root root = operand->isGLValue()                  ? rootOfObject(operand)
                    : operand->getType()->isPointerType() ? rootOfPointee(operand)
                                                          : Root{Kind::Nothing};
  // The guard evaluates its text a second time, and takes its address.
  const ValueDecl *holder = root.expression ? holderNamedBy(root.expression) : nullptr;
  const auto *variable = dyn_cast_or_null<VarDecl>(holder);
  const bool hasText = holder && !root.expression->HasSideEffects(holder->getASTContext()) &&
                       (!variable || variable->getStorageClass() != SC_Register);
  arguments.push_back({&function, function.calls.size() - 1,
                       function.calls.back().arguments.size() - 1, operand, root,
                       hasText ? textOf(root.expression) : std::nullopt});
}

void Escapes::noteFunction(const FunctionDecl *declaration, const ir::HostFunction &function) {
  if (function.addressTaken || function.isVirtual || function.isConstructor ||
      declaration->isMain())
    for (const ParmVarDecl *parameter : declaration->parameters())
      provenance.noteStore(parameter, nullptr);
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(declaration))
    for (const CXXCtorInitializer *initialiser : constructor->inits())
      if (const FieldDecl *field = initialiser->getAnyMember())
        noteField(field, initialiser->getInit());
}

/// False if what it is, or denotes, may lead to other memory of the program's.
bool Escapes::shares(const Argument &argument) {
  const QualType type = argument.operand->getType();
  const QualType object = objectOf(argument.operand);
  if (object.isNull())
    return type->isNullPtrType() || handles.share(type, false);
  if (argument.root.kind == Kind::Nothing && argument.operand->isPRValue() &&
      object->isFunctionType())
    return true;
  // An object with no known root is taken for the library's, so that no kernel may use it.
  const bool isKnown = argument.root.kind == Kind::Variable || argument.root.kind == Kind::Nothing;
  return (object.isConstQualified() && isStandard(object, "basic_string")) ||
         (!object->isFunctionType() &&
          handles.share(object, !isKnown && handles.holdsPointers(object)));
}

Kind Escapes::kindOf(const Argument &argument) {
  const Root &root = argument.root;
  const QualType object = objectOf(argument.operand);
  if (root.kind == Kind::Nothing)
    return Kind::Nothing;
  if (isStandard(object, "basic_string"))
    return Kind::Unbounded;
  if (root.kind != Kind::Variable && handles.holdsPointers(object))
    return Kind::Nothing;
  if (root.kind == Kind::Block) {
    const Provenance::Sources sources = provenance.of(root.expression);
    if (!sources.block && !sources.unknown)
      return Kind::Nothing;
    if (object->isVoidType())
      return Kind::Anything;
    if (sources.unknown || sources.library)
      return Kind::Unbounded;
  }
  const ir::HostCall &call = argument.function->calls[argument.call];
  const bool takesGuard = argument.text && call.span && call.arguments[argument.position].handle;
  return takesGuard ? root.kind : object->isVoidType() ? Kind::Anything : Kind::Unbounded;
}

void Escapes::finish(const std::deque<const FunctionDecl *> &declarations,
                     const std::deque<ir::HostFunction> &functions) {
  for (const auto [declaration, function] : llvm::zip(declarations, functions))
    if (declaration)
      noteFunction(declaration, function);

  for (const FunctionDecl *declaration : declarations)
    if (declaration && isForeign(declaration, program)) {
      const auto *method = dyn_cast<CXXMethodDecl>(declaration);
      areHidden |= !handles.receive(declaration->getReturnType()) ||
                   (method && method->isInstance() &&
                    !handles.share(method->getFunctionObjectParameterType(), true));
    }
  for (const auto [variable, takesAddress] : globals) {
    const QualType type = variable->getType();
    if (!takesAddress && !assigned.contains(variable) && !type->isRecordType())
      areHidden |= !handles.receive(type);
    else if (!type.isConstant(variable->getASTContext()) || handles.holdsPointers(type))
      areHidden |= !handles.share(type, true);
  }
  std::vector<bool> isShared;
  for (const Argument &argument : arguments)
    isShared.push_back(shares(argument));

  for (const FieldDecl *field : handles.sharedFields)
    provenance.noteStore(field, nullptr);
  provenance.solve();
  for (const auto [index, argument] : llvm::enumerate(arguments))
    argument.function->calls[argument.call].arguments[argument.position].escape = {
        isShared[index] ? kindOf(argument) : Kind::Anything, argument.text.value_or(ir::Span())};
  areHidden |= handles.hasDisguise;
  handedOut = handles.handedOut();
}

} // namespace looplift::frontend
