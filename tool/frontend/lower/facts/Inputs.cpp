#include "frontend/lower/facts/Inputs.h"

#include "frontend/lower/facts/Sharing.h"
#include "frontend/lower/facts/Statics.h"
#include "frontend/lower/values/Types.h"

#include <clang/AST/Attr.h>
#include <clang/Basic/SourceManager.h>
#include <fmt/format.h>

namespace looplift::frontend::lower {

using namespace clang;
using Kind = ir::Input::Kind;

namespace {

/// The type that `*x` has, or null.
QualType oneLevelDown(const ASTContext &context, QualType type) {
  const ArrayType *array = context.getAsArrayType(type);
  return array != nullptr        ? array->getElementType()
         : type->isPointerType() ? type->getPointeeType()
                                 : QualType();
}

/// `grid` for `rows`, after `double (*rows)[n] = (double (*)[n])grid;`.
const ValueDecl *firstNameOf(const ValueDecl *declaration, const Uses &uses) {
  const auto *local = dyn_cast<VarDecl>(declaration);
  if (local == nullptr || !local->isLocalVarDecl() || !local->getType()->isPointerType() ||
      !local->hasInit() || uses.changed.contains(local))
    return declaration;
  const auto *name = dyn_cast<DeclRefExpr>(local->getInit()->IgnoreParenCasts());
  return name == nullptr || name->getDecl() == local ? declaration
                                                     : firstNameOf(name->getDecl(), uses);
}

} // namespace

ir::Expr Inputs::add(ir::Input input, std::string name, ir::Type type,
                     const ValueDecl *declaration) {
  input.variable = ir::variable(std::move(name), type);
  declarations[input.variable] = declaration;
  if (input.kind == Kind::Address)
    code.freeze(input.variable);
  return inputs.emplace_back(std::move(input)).variable;
}

ir::Input Inputs::named(const ValueDecl *declaration) {
  if (auto spelling = spellingAt(site, declaration))
    return {.spelling = std::move(*spelling)};
  const auto *variable = dyn_cast<VarDecl>(declaration);
  if (variable != nullptr && variable->hasGlobalStorage())
    for (const VarDecl *each : {knowledge.program.definitionOf(variable), variable})
      if (auto exported = exportOf(knowledge.program, each))
        return {.exported = std::move(exported)};
  if (variable != nullptr)
    if (auto own = exportOfStatic(knowledge.program, knowledge.program.definitionOf(variable)))
      return {.exported = std::move(own->exported)};
  code.refuse(
      ir::Reason::UnsupportedConstruct,
      fmt::format("'{}' cannot be named where the nest stands", declaration->getNameAsString()));
}

bool Inputs::isPrivate(const VarDecl *variable) {
  return variable != nullptr && variable->hasLocalStorage() && ownerOf(variable) == site.function &&
         !variable->isInitCapture() && !variable->isNRVOVariable() &&
         !variable->getType()->isReferenceType() &&
         !knowledge.uses.of(site.function).isExposed(variable);
}

bool Inputs::isLiveAfter(const VarDecl *variable) {
  return site.followsJumps || !isPrivate(variable) ||
         knowledge.uses.of(site.function).hasHiddenFlow ||
         !variable->getType().isTriviallyCopyableType(variable->getASTContext()) ||
         knowledge.livenessIn(site.function).isLiveAfter(site.statements.back(), variable);
}

bool Inputs::isTemporary(const VarDecl *variable) {
  return variable->getType()->isRecordType() && !isLiveAfter(variable) &&
         !knowledge.livenessIn(site.function).isLiveBefore(site.statements.front(), variable);
}

void Inputs::checkLayout(const std::string &spelling, QualType type) {
  // The text of a template has other types in its other instantiations.
  if (spelling.empty() || site.function->isTemplateInstantiation() ||
      type->isVariablyModifiedType())
    return;
  const ASTContext &context = site.function->getASTContext();
  std::string object = spelling;
  for (; !type.isNull() && !type->isRecordType(); type = oneLevelDown(context, type))
    object.insert(0, "*");
  const RecordDecl *record = type.isNull() ? nullptr : type->getAsRecordDecl()->getDefinition();
  if (record != nullptr && context.getSourceManager().isBeforeInTranslationUnit(
                               record->getEndLoc(), site.statements.front()->getBeginLoc()))
    layoutChecks.insert(
        fmt::format("sizeof({}) == {}", object, constantSize(context, type).value_or(0)));
}

Place Inputs::variable(const ValueDecl *declaration) {
  const auto *plain = dyn_cast<VarDecl>(declaration);
  const Decl *key = plain != nullptr ? knowledge.program.definitionOf(plain) : declaration;
  if (const auto known = places.find(key); known != places.end())
    return known->second;
  const ASTContext &context = declaration->getASTContext();
  const QualType type = declaration->getType();
  const std::string name = declaration->getNameAsString();
  const auto scalar =
      plain == nullptr || type->isReferenceType() ? std::nullopt : scalarType(context, type);
  if (declaration->hasAttr<OMPThreadPrivateDeclAttr>())
    code.refuse(ir::Reason::ParallelRegion, fmt::format("each thread has its own '{}'", name));
  ir::Input input = named(declaration);
  input.kind = !scalar ? Kind::Address : isPrivate(plain) ? Kind::Scalar : Kind::ExposedScalar;
  input.liveAfter = isLiveAfter(plain);
  checkLayout(input.spelling, type.getNonReferenceType());
  if (scalar)
    return places[key] = storage.createScalar(Object::Kind::Input, name, *scalar,
                                              add(input, name, *scalar, declaration));
  if (plain != nullptr && plain->getStorageClass() == SC_Register)
    code.refuse(ir::Reason::UnsupportedConstruct,
                fmt::format("'{}' is a register, and has no address", name));
  if (!input.exported)
    input.spelling = "LOOPLIFT_ADDRESS(" + input.spelling + ")";
  const RecordDecl *record = type->getAsRecordDecl();
  if (!type->isReferenceType() && (record == nullptr || !record->hasFlexibleArrayMember()))
    input.bytes = constantSize(context, type).value_or(0);
  return places[key] = memoryAt(add(input, name, ir::Type::Pointer, declaration));
}

ir::Expr Inputs::declared(const std::string &spelling, std::string name, ir::Type type) {
  return add({.spelling = spelling}, std::move(name), type);
}

Place Inputs::declaredObject(const std::string &spelling, std::string name) {
  return memoryAt(add({.kind = Kind::Address, .spelling = "LOOPLIFT_ADDRESS(" + spelling + ")"},
                      std::move(name), ir::Type::Pointer));
}

Place Inputs::room(std::string name, std::int64_t bytes) {
  return memoryAt(add({.kind = Kind::Address,
                       .spelling = fmt::format("LOOPLIFT_ROOM({})", bytes),
                       .liveAfter = false,
                       .bytes = bytes,
                       .copies = ir::Input::Copies::Unused},
                      std::move(name), ir::Type::Pointer));
}

Place Inputs::generator(Kind kind, const ir::Refusal &draw) {
  const char *name = kind == Kind::Draws ? "draws" : "rand48_state";
  const ir::Type type = kind == Kind::Draws ? ir::Type::I64 : ir::Type::U64;
  Place &known = generators[kind];
  if (!known)
    known = storage.createScalar(Object::Kind::Input, name, type,
                                 add({.kind = kind, .firstDraw = draw}, name, type));
  return known;
}

Place Inputs::self() {
  if (!places.contains(nullptr))
    places[nullptr] = memoryAt(
        add({.kind = Kind::Address, .spelling = "(void *)this"}, "self", ir::Type::Pointer));
  return places[nullptr];
}

ir::Expr Inputs::addressOf(const NamedDecl *declaration, const ir::Export &exported) {
  Place &known = places[declaration->getCanonicalDecl()];
  if (!known)
    known = memoryAt(add({.kind = Kind::Address, .exported = exported},
                         declaration->getNameAsString(), ir::Type::Pointer));
  return known.expr;
}

ir::Expr Inputs::addressOf(const FunctionDecl *function) {
  const auto exported = exportOf(knowledge.program, function);
  if (!exported)
    code.refuse(ir::Reason::UnsupportedConstruct,
                fmt::format("the address of '{}' cannot be named", function->getNameAsString()));
  return addressOf(function, *exported);
}

ir::Expr Inputs::sizeOf(const VariableArrayType *array) {
  if (const ir::Expr known = sizes.lookup(array->getSizeExpr()))
    return known;
  const ASTContext &context = site.function->getASTContext();
  for (const Visible *entry = site.visible; entry != nullptr; entry = entry->outer) {
    const auto *holder = dyn_cast<VarDecl>(entry->declaration);
    if (holder == nullptr || !holder->getType()->isVariablyModifiedType())
      continue;
    // `sizeof` evaluates its operand here, so the way down may pass through no stored pointer.
    std::optional<std::string> object = spellingAt(site, holder);
    for (QualType type = holder->getType(); object && !type.isNull(); object->insert(0, "*")) {
      const VariableArrayType *level = context.getAsVariableArrayType(type);
      if (level != nullptr && level->getSizeExpr() == array->getSizeExpr())
        return sizes[array->getSizeExpr()] =
                   add({.spelling = "(long)sizeof(" + *object + ")", .liveAfter = false},
                       holder->getNameAsString() + "_bytes", ir::Type::I64);
      type = oneLevelDown(context, type);
      if (!type.isNull() && type->isPointerType())
        break;
    }
  }
  return {};
}

bool Inputs::isSteady(const ValueDecl *declaration) {
  const auto *variable = dyn_cast<VarDecl>(declaration);
  return variable != nullptr && variable->hasLocalStorage() &&
         variable->getType()->isScalarType() && ownerOf(variable) == site.function &&
         !knowledge.uses.of(site.function).changed.contains(variable) && spellingAt(site, variable);
}

bool Inputs::isInput(ir::Expr variable) const {
  return llvm::any_of(inputs, [&](const ir::Input &input) { return input.variable == variable; });
}

const ValueDecl *Inputs::declarationOf(const ir::Input &input) const {
  return declarations.at(input.variable);
}

ir::Region Inputs::finish(ir::Body body) {
  const ir::Effects effects = ir::effectsOf(body);
  std::erase_if(inputs, [&](const ir::Input &input) {
    return !effects.read.contains(input.variable) && !effects.assigned.contains(input.variable);
  });
  ir::Region region{std::move(inputs), std::move(body), {layoutChecks.begin(), layoutChecks.end()}};
  const auto isSteadyAddress = [&](const ir::Input &input) {
    return input.kind != Kind::ExposedScalar && !effects.assigned.contains(input.variable) &&
           input.variable->type == ir::Type::Pointer && !input.exported &&
           isa_and_nonnull<VarDecl>(declarationOf(input));
  };
  const auto originOf = [&](const ir::Input &input) {
    return firstNameOf(declarationOf(input), knowledge.uses.of(site.function));
  };
  const auto steady = llvm::make_filter_range(region.inputs, isSteadyAddress);
  for (const ir::Input &first : steady)
    for (const ir::Input &second : steady)
      if (knowledge.passedTwice().contains({originOf(first), originOf(second)}) ||
          (&first < &second && originOf(first) == originOf(second)))
        region.passedTwice.emplace_back(first, second);
  return region;
}

} // namespace looplift::frontend::lower
