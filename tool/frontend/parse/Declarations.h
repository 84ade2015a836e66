// What a declaration or a type alone tells, where the lowering and the scan of the host both ask.
#pragma once

#include <clang/AST/Decl.h>

#include <string>

namespace looplift::frontend {

bool isFromSystemHeader(const clang::Decl *declaration);
/// Whether it is this class of the standard library, or an instance of this template. Takes null.
bool isStandard(const clang::RecordDecl *record, llvm::StringRef name);
bool isStandard(clang::QualType type, llvm::StringRef name);
/// The C name of a builtin or of a function of the C library, without "__builtin_". Empty for a
/// function that only shares such a name: an overload, a static function, one of another type.
llvm::StringRef libraryNameOf(const clang::FunctionDecl *function);
/// std::move, std::addressof and the like, which have no body in Clang.
bool returnsItsArgument(const clang::FunctionDecl *function);
/// The types of a function's parameters, as text that is the same in every unit: "(int, double *)".
std::string signatureOf(clang::QualType functionType);

} // namespace looplift::frontend
