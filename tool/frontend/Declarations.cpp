#include "frontend/Declarations.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/Builtins.h>
#include <clang/Basic/SourceManager.h>

namespace looplift::frontend {

using namespace clang;

bool isFromSystemHeader(const Decl *declaration) {
  return declaration->getASTContext().getSourceManager().isInSystemHeader(
      declaration->getCanonicalDecl()->getLocation());
}

bool isStandard(const RecordDecl *record, llvm::StringRef name) {
  return record != nullptr && record->isInStdNamespace() && record->getName() == name;
}

bool isStandard(QualType type, llvm::StringRef name) {
  return isStandard(type->getAsRecordDecl(), name);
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
