#include "frontend/lower/facts/TypeNames.h"

#include "frontend/lower/facts/Site.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/SourceManager.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/StringExtras.h>

namespace looplift::frontend::lower {

using namespace clang;

namespace {

std::optional<std::string> spellingOfFunction(const FunctionProtoType *function,
                                              const ASTContext &context, SourceLocation place) {
  const auto result = spellingOf(function->getReturnType(), context, place);
  std::vector<std::string> parameters;
  for (const QualType parameter : function->param_types())
    parameters.push_back(spellingOf(parameter, context, place).value_or(""));
  if (!result || llvm::is_contained(parameters, "") || function->isVariadic() ||
      function->getMethodQuals().hasQualifiers() || function->getRefQualifier() != RQ_None)
    return std::nullopt;
  return fmt::format("__typeof__({}({}){})", *result, fmt::join(parameters, ", "),
                     function->isNothrow() ? " noexcept" : "");
}

} // namespace

std::optional<std::string> spellingOf(QualType type, const ASTContext &context,
                                      SourceLocation place) {
  type = type.getCanonicalType();
  const char *qualifier = type.isLocalConstQualified() ? " const" : "";
  if (type.isLocalVolatileQualified() || type.isLocalRestrictQualified() || type->isNullPtrType())
    return std::nullopt;
  if (type->isBuiltinType())
    return type.getAsString(context.getPrintingPolicy());
  if (type->isPointerType() || type->isLValueReferenceType()) {
    const auto pointee = spellingOf(type->getPointeeType(), context, place);
    return pointee ? std::optional(*pointee + (type->isPointerType() ? " *" : " &") + qualifier)
                   : std::nullopt;
  }
  if (const auto *function = type->getAs<FunctionProtoType>())
    return spellingOfFunction(function, context, place);
  const TagDecl *tag = type->getAsTagDecl();
  const auto *instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(tag);
  const NamedDecl *named = instance != nullptr
                               ? static_cast<const NamedDecl *>(instance->getSpecializedTemplate())
                               : tag;
  if (named == nullptr)
    return std::nullopt;
  const SourceManager &sources = context.getSourceManager();
  const SourceLocation here = sources.getExpansionLoc(place);
  const SourceLocation there = sources.getExpansionLoc(named->getCanonicalDecl()->getLocation());
  auto name = qualifiedName(named);
  if (!name || !sources.isBeforeInTranslationUnit(there, here) ||
      !(sources.isWrittenInMainFile(here) || sources.isWrittenInSameFile(here, there)))
    return std::nullopt;
  if (instance == nullptr)
    return *name + qualifier;
  std::vector<std::string> arguments;
  for (const TemplateArgument &argument : instance->getTemplateArgs().asArray()) {
    std::optional<std::string> text;
    if (argument.getKind() == TemplateArgument::Type)
      text = spellingOf(argument.getAsType(), context, place);
    else if (argument.getKind() == TemplateArgument::Integral &&
             argument.getIntegralType()->isBuiltinType())
      text = llvm::toString(argument.getAsIntegral(), 10);
    if (!text)
      return std::nullopt;
    arguments.push_back(*text);
  }
  return fmt::format("{}< {} >{}", *name, fmt::join(arguments, ", "), qualifier);
}

} // namespace looplift::frontend::lower
