// Instantiates function templates that the source itself never called, after it has been parsed.
//   std::fill(std::execution::par, first, last, 0.0);     gets the body of the serial std::fill
#pragma once

#include <clang/AST/Decl.h>

namespace clang {
class Sema;
} // namespace clang

namespace looplift::frontend {

/// Each C++ source is parsed with it in front.
constexpr const char *headerOfModels = "looplift_models.h";

/// Of the templates with this qualified name, the one that a call would run. An argument of a
/// reference type is an lvalue or an xvalue. Null if there is none, or it does not compile.
const clang::FunctionDecl *instantiate(clang::Sema &sema, llvm::StringRef name,
                                       llvm::ArrayRef<clang::QualType> arguments,
                                       clang::SourceLocation place);

} // namespace looplift::frontend
