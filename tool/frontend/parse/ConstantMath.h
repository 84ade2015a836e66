// Lets Clang evaluate libm's functions in constant expressions, as gcc does.
//   constexpr double pi = 4 * std::atan(1.0);        static double c = 1 / sqrt(3.0);   in C
// While the source is parsed, each is constexpr and calls its twin in looplift_constant_math.h.
// Afterwards it is the library's function again, and the constants keep their values.
#pragma once

#include <clang/Sema/SemaConsumer.h>
#include <llvm/ADT/StringMap.h>

#include <vector>

namespace clang {
class BuiltinAttr;
} // namespace clang

namespace looplift::frontend {

class ConstantMath : public clang::SemaConsumer {
public:
  /// Must be included ahead of the source.
  static constexpr const char *header = "looplift_constant_math.h";

  void InitializeSema(clang::Sema &started) override { sema = &started; }
  bool HandleTopLevelDecl(clang::DeclGroupRef declarations) override;
  void HandleTranslationUnit(clang::ASTContext &context) override;

private:
  void see(clang::Decl *declaration);
  void addTwin(llvm::StringRef name, clang::FunctionDecl *twin);
  void lend(clang::FunctionDecl *function, clang::FunctionDecl *twin);

  clang::Sema *sema = nullptr;
  llvm::StringMap<clang::FunctionDecl *> twins;
  std::vector<clang::FunctionDecl *> borrowers;
  std::vector<std::pair<clang::FunctionDecl *, clang::BuiltinAttr *>> builtins;
};

} // namespace looplift::frontend
