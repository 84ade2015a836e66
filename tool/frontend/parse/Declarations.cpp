#include "frontend/parse/Declarations.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/Builtins.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/StringMap.h>

namespace looplift::frontend {

using namespace clang;

namespace {

/// Whether libc has a function of this name and type.
bool hasPrototypeOfLibrary(const FunctionDecl *function) {
  // Clang has no builtins for these.
  static const llvm::StringMap<llvm::StringRef> others{
      {"j0", "double(double)"},     {"j0f", "float(float)"},       {"j1", "double(double)"},
      {"j1f", "float(float)"},      {"y0", "double(double)"},      {"y0f", "float(float)"},
      {"y1", "double(double)"},     {"y1f", "float(float)"},       {"jn", "double(int, double)"},
      {"jnf", "float(int, float)"}, {"yn", "double(int, double)"}, {"ynf", "float(int, float)"},
      {"isnan", "int(double)"},     {"isinf", "int(double)"},      {"finite", "int(double)"},
      {"finitef", "int(float)"},    {"imaxabs", "long(long)"}};
  const auto spellingOf = [](QualType type) {
    return type->castAs<FunctionType>()->getReturnType().getCanonicalType().getAsString() +
           signatureOf(type);
  };
  if (const auto other = others.find(function->getName()); other != others.end())
    return spellingOf(function->getType()) == other->second;
  ASTContext &context = function->getASTContext();
  const unsigned twin = context.Idents.get("__builtin_" + function->getName().str()).getBuiltinID();
  if (twin == 0 || !context.BuiltinInfo.isLibFunction(twin))
    return false;
  ASTContext::GetBuiltinTypeError error = ASTContext::GE_None;
  const QualType type = context.GetBuiltinType(twin, error);
  return !type.isNull() && spellingOf(type) == spellingOf(function->getType());
}

} // namespace

bool isFromSystemHeader(const Decl *declaration) {
  return declaration->getASTContext().getSourceManager().isInSystemHeader(
      declaration->getCanonicalDecl()->getLocation());
}

bool isStandard(const RecordDecl *record, llvm::StringRef name) {
  return record != nullptr && record->isInStdNamespace() && record->getName() == name &&
         isFromSystemHeader(record);
}

bool isStandard(QualType type, llvm::StringRef name) {
  return isStandard(type->getAsRecordDecl(), name);
}

llvm::StringRef libraryNameOf(const FunctionDecl *function) {
  if (function->getIdentifier() == nullptr)
    return {};
  llvm::StringRef name = function->getName();
  if (function->getBuiltinID() != 0) {
    name.consume_front("__builtin_");
    return name;
  }
  const bool isLibrarys = function->isExternC() && isFromSystemHeader(function) &&
                          !function->hasBody() && hasPrototypeOfLibrary(function);
  return isLibrarys ? name : llvm::StringRef();
}

bool returnsItsArgument(const FunctionDecl *function) {
  using namespace Builtin;
  return llvm::is_contained({BImove, BImove_if_noexcept, BIforward, BIforward_like, BIas_const,
                             BIaddressof, BI__addressof, BI__builtin_addressof,
                             BI__builtin_launder},
                            function->getBuiltinID());
}

std::string signatureOf(QualType functionType) {
  std::string text;
  if (const auto *prototype = functionType->getAs<FunctionProtoType>())
    for (const QualType parameter : prototype->param_types())
      text += (text.empty() ? "" : ", ") +
              parameter.getCanonicalType().getUnqualifiedType().getAsString();
  return "(" + text + ")";
}

} // namespace looplift::frontend
