// One parsed source. Clang's compiler instance is left unfinished, which keeps its AST alive.
#pragma once

#include "frontend/parse/CodeOptions.h"
#include "frontend/parse/Parse.h"
#include "frontend/parse/Tokens.h"

#include <llvm/Support/Error.h>

#include <memory>

namespace clang {
class ASTContext;
class CompilerInstance;
class FrontendAction;
class Sema;
} // namespace clang

namespace looplift::frontend {

class Unit {
public:
  /// The error holds Clang's messages. Several threads may each parse a source.
  static llvm::Expected<std::unique_ptr<Unit>> parse(const Source &source);
  ~Unit();

  /// See Tokens::publish.
  void publish(std::vector<ir::UserFile> &files) { recorded->publish(files); }

  [[nodiscard]] clang::ASTContext &context() const;
  [[nodiscard]] clang::Sema &sema() const;
  [[nodiscard]] const Tokens &tokens() const { return *recorded; }
  [[nodiscard]] const CodeOptions &options() const { return *codeOptions; }

private:
  struct Leniency;

  static llvm::Expected<std::unique_ptr<Unit>> parse(const Source &source, Leniency &leniency);

  std::unique_ptr<Tokens> recorded;
  std::unique_ptr<CodeOptions> codeOptions;
  std::unique_ptr<clang::CompilerInstance> compiler;
  std::unique_ptr<clang::FrontendAction> action;
};

} // namespace looplift::frontend
