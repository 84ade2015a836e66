#include "frontend/parse/ConstantMath.h"

#include "frontend/parse/Declarations.h"

#include <clang/AST/Attr.h>
#include <clang/Basic/Builtins.h>
#include <clang/Sema/Sema.h>

namespace looplift::frontend {

using namespace clang;

namespace {

Expr *cast(const ASTContext &context, Expr *operand, CastKind kind, QualType type) {
  return ImplicitCastExpr::Create(context, type, kind, operand, nullptr, VK_PRValue, {});
}

Expr *nameOf(const ASTContext &context, ValueDecl *declaration) {
  return DeclRefExpr::Create(context, {}, {}, declaration, false, declaration->getLocation(),
                             declaration->getType(), VK_LValue);
}

/// `{ return twin(parameters...); }`
Stmt *bodyThatCalls(FunctionDecl *twin, FunctionDecl *function) {
  const ASTContext &context = function->getASTContext();
  const QualType wide = twin->getReturnType();
  const QualType result = function->getReturnType();
  const SourceLocation place = function->getLocation();
  llvm::SmallVector<Expr *> arguments;
  for (ParmVarDecl *parameter : function->parameters()) {
    const QualType type = parameter->getType();
    arguments.push_back(
        cast(context, cast(context, nameOf(context, parameter), CK_LValueToRValue, type),
             type->isIntegerType() ? CK_IntegralToFloating : CK_FloatingCast, wide));
  }
  Expr *callee = cast(context, nameOf(context, twin), CK_FunctionToPointerDecay,
                      context.getPointerType(twin->getType()));
  Expr *value =
      cast(context, CallExpr::Create(context, callee, arguments, wide, VK_PRValue, place, {}),
           result->isIntegerType() ? CK_FloatingToIntegral : CK_FloatingCast, result);
  return CompoundStmt::Create(context, {ReturnStmt::Create(context, place, value, nullptr)}, {},
                              place, place);
}

} // namespace

bool ConstantMath::HandleTopLevelDecl(DeclGroupRef declarations) {
  for (Decl *each : declarations)
    see(each);
  return true;
}

void ConstantMath::see(Decl *declaration) {
  if (const auto *block = dyn_cast<LinkageSpecDecl>(declaration))
    for (Decl *each : block->decls())
      see(each);
  auto *function = dyn_cast<FunctionDecl>(declaration);
  if (function == nullptr || function->getIdentifier() == nullptr)
    return;
  StringRef name = function->getName();
  if (function->hasBody()) {
    if (sema->getSourceManager().getFilename(function->getLocation()).ends_with(header)) {
      function->setConstexprKind(ConstexprSpecKind::Constexpr);
      if (name.consume_front("__libm_"))
        addTwin(name, function);
    }
  } else if (FunctionDecl *twin = twins.lookup(name);
             twin != nullptr && !libraryNameOf(function).empty() &&
             function->getNumParams() == twin->getNumParams()) {
    lend(function, twin);
  }
}

void ConstantMath::addTwin(StringRef name, FunctionDecl *twin) {
  ASTContext &context = sema->getASTContext();
  for (const char *suffix : {"", "f", "l"}) {
    const std::string variant = name.str() + suffix;
    twins[variant] = twin;
    // <cmath> calls the builtin. Clang would not look for the body of one.
    IdentifierInfo &prefixed = context.Idents.get("__builtin_" + variant);
    const unsigned id = prefixed.getBuiltinID();
    if (id == 0 || context.BuiltinInfo.isConstantEvaluated(id))
      continue;
    if (auto *builtin = dyn_cast_or_null<FunctionDecl>(
            sema->LazilyCreateBuiltin(&prefixed, id, sema->TUScope, false, twin->getLocation()))) {
      builtins.emplace_back(builtin, builtin->getAttr<BuiltinAttr>());
      builtin->dropAttr<BuiltinAttr>();
      lend(builtin, twin);
    }
  }
}

void ConstantMath::lend(FunctionDecl *function, FunctionDecl *twin) {
  function->setBody(bodyThatCalls(twin, function));
  function->setConstexprKind(ConstexprSpecKind::Constexpr);
  borrowers.push_back(function);
}

void ConstantMath::HandleTranslationUnit(ASTContext & /*context*/) {
  for (FunctionDecl *function : borrowers) {
    function->setBody(nullptr);
    function->setConstexprKind(ConstexprSpecKind::Unspecified);
  }
  for (const auto &[function, attribute] : builtins)
    function->addAttr(attribute);
}

} // namespace looplift::frontend
