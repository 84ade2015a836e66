#include "frontend/host/Routines.h"

#include "frontend/parse/Declarations.h"
#include "frontend/parse/Program.h"
#include "frontend/parse/Syntax.h"

#include <clang/AST/ExprCXX.h>

#include <set>

namespace looplift::frontend {
namespace {

using clang::FunctionDecl;
using llvm::dyn_cast;
using Kind = ir::Parameter::Kind;
using Passing = ir::Parameter::Passing;

bool holdsSite(const Program &program, const FunctionDecl *function,
               const std::vector<ir::Verdict> &nests) {
  const ir::Location begin = program.locate(function->getASTContext(), function->getBeginLoc());
  const ir::Location end = program.locate(function->getASTContext(), function->getEndLoc());
  return llvm::any_of(nests, [&](const ir::Verdict &nest) {
    return !nest.refusal && begin <= nest.where && nest.where <= end;
  });
}

const FunctionDecl *functionNamedBy(const clang::Stmt *node) {
  if (const auto *reference = dyn_cast<clang::DeclRefExpr>(node))
    return dyn_cast<FunctionDecl>(reference->getDecl());
  if (const auto *member = dyn_cast<clang::MemberExpr>(node))
    return dyn_cast<FunctionDecl>(member->getMemberDecl());
  const auto *construction = dyn_cast<clang::CXXConstructExpr>(node);
  return construction != nullptr ? construction->getConstructor() : nullptr;
}

bool reachesSite(const Program &program, const FunctionDecl *root,
                 const std::vector<ir::Verdict> &nests) {
  std::set<const FunctionDecl *> seen;
  for (std::vector<const FunctionDecl *> left{root}; !left.empty();) {
    const FunctionDecl *function = program.definitionOf(left.back());
    left.pop_back();
    if (function == nullptr || !program.isUserCode(function) || !seen.insert(function).second)
      continue;
    if (holdsSite(program, function, nests))
      return true;
    explore(function->getBody(), [&](const clang::Stmt *node) {
      if (const FunctionDecl *named = functionNamedBy(node))
        left.push_back(named);
      return true;
    });
  }
  return false;
}

class PointerUses {
public:
  explicit PointerUses(const Program &program) : program(program) {}

  bool onlyDereferences(const FunctionDecl *function, unsigned index) {
    function = function != nullptr ? program.definitionOf(function) : nullptr;
    if (function == nullptr || index >= function->getNumParams())
      return false;
    const clang::ParmVarDecl *pointer = function->getParamDecl(index);
    return !seen.insert(pointer).second || onlyDereferences(function->getBody(), pointer);
  }

private:
  static bool names(const clang::Expr *expression, const clang::ParmVarDecl *pointer) {
    const auto *reference = dyn_cast<clang::DeclRefExpr>(expression->IgnoreParenImpCasts());
    return reference != nullptr && reference->getDecl() == pointer;
  }

  bool onlyDereferences(const clang::Stmt *statement, const clang::ParmVarDecl *pointer) {
    if (statement == nullptr)
      return true;
    if (const auto *unary = dyn_cast<clang::UnaryOperator>(statement);
        unary != nullptr && unary->getOpcode() == clang::UO_Deref &&
        names(unary->getSubExpr(), pointer))
      return true;
    if (const auto *call = dyn_cast<clang::CallExpr>(statement))
      return llvm::all_of(llvm::enumerate(call->arguments()), [&](const auto &argument) {
        return names(argument.value(), pointer)
                   ? onlyDereferences(call->getDirectCallee(), argument.index())
                   : onlyDereferences(argument.value(), pointer);
      });
    if (const auto *reference = dyn_cast<clang::DeclRefExpr>(statement))
      return reference->getDecl() != pointer;
    return llvm::all_of(statement->children(),
                        [&](const clang::Stmt *child) { return onlyDereferences(child, pointer); });
  }

  const Program &program;
  std::set<const clang::ParmVarDecl *> seen;
};

std::optional<Kind> kindOf(clang::QualType type) {
  if (type->isBooleanType())
    return Kind::Logical;
  if (type->isSpecificBuiltinType(clang::BuiltinType::Char_S) ||
      type->isSpecificBuiltinType(clang::BuiltinType::Char_U))
    return Kind::Character;
  if (type->isIntegralOrEnumerationType())
    return Kind::Integer;
  if (type->isRealFloatingType())
    return Kind::Real;
  const clang::CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (type->isComplexType() || (isStandard(record, "complex") && record->hasDefinition()))
    return Kind::Complex;
  if (type->isFunctionPointerType())
    return Kind::Function;
  return type->isPointerType() ? std::optional(Kind::Pointer) : std::nullopt;
}

std::optional<ir::Parameter> describe(const clang::ASTContext &context, clang::QualType type,
                                      Passing passing) {
  const std::optional<Kind> kind = kindOf(type);
  if (!kind)
    return std::nullopt;
  return ir::Parameter{.kind = *kind,
                       .bytes =
                           static_cast<unsigned>(context.getTypeSizeInChars(type).getQuantity()),
                       .passing = passing,
                       .constant = type.isConstQualified()};
}

std::optional<ir::Parameter> describeParameter(const Program &program, const FunctionDecl *function,
                                               unsigned index) {
  const clang::ASTContext &context = function->getASTContext();
  const clang::ParmVarDecl *parameter = function->getParamDecl(index);
  const clang::QualType type = parameter->getType();
  if (!type->isPointerOrReferenceType())
    return describe(context, type, Passing::Value);
  const clang::QualType target = type->getPointeeType();
  const bool scalar =
      !target->isArrayType() && !parameter->getOriginalType()->isArrayType() &&
      (type->isReferenceType() || PointerUses(program).onlyDereferences(function, index));
  if (auto described = describe(context, context.getBaseElementType(target),
                                scalar ? Passing::Reference : Passing::Array))
    return described;
  return describe(context, context.getPointerType(target), Passing::Value);
}

ir::Routine describeRoutine(const Program &program, const FunctionDecl *function) {
  ir::Routine routine{.name = function->getNameAsString(), .describable = !function->isVariadic()};
  if (const clang::QualType result = function->getReturnType(); !result->isVoidType()) {
    routine.result = describe(function->getASTContext(), result, Passing::Value);
    routine.describable &= routine.result.has_value();
  }
  for (const auto &[index, declaration] : llvm::enumerate(function->parameters())) {
    const auto parameter = describeParameter(program, function, index);
    routine.describable &= parameter.has_value();
    routine.parameters.push_back(parameter.value_or(ir::Parameter()));
    routine.parameters.back().name = declaration->getNameAsString();
  }
  return routine;
}

} // namespace

ir::Interface interfaceOf(const Program &program, const std::vector<ir::Verdict> &nests) {
  ir::Interface interface;
  for (const FunctionDecl *function : program.userFunctions()) {
    if (function->isMain())
      interface.hasMain = true;
    else if (function->isExternC() && reachesSite(program, function, nests))
      interface.routines.push_back(describeRoutine(program, function));
  }
  return interface;
}

} // namespace looplift::frontend
