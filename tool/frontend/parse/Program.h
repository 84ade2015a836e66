// The parsed program, for the rest of the frontend. It joins the units as the linker would:
//   solver.c:  void step(u) double *u; { ... }
//   main.cpp:  extern "C" void step(double *);  ...  step(u);     one function, by linkage name
// The user's files are the sources and what they include, but for system headers, installed
// libraries and -include files.
#pragma once

#include "frontend/parse/Parse.h"
#include "ir/HostText.h"
#include "ir/Source.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Decl.h>
#include <clang/AST/Stmt.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringMap.h>

#include <memory>
#include <optional>
#include <vector>

namespace clang {
class ASTNameGenerator;
class Sema;
} // namespace clang

namespace looplift::frontend {

class CodeOptions;
class Tokens;
class Unit;

class Program {
public:
  /// Leaves one entry a source in `errors`.
  Program(const std::vector<Source> &sources, std::vector<std::string> &errors);
  ~Program();

  /// Every function with a body in the user's files: instantiations but not their patterns, and
  /// lambdas' call operators too. An inline function that several units define stands once.
  [[nodiscard]] const std::vector<const clang::FunctionDecl *> &userFunctions() const;
  /// The same, with every unit's copy of an inline function.
  [[nodiscard]] const std::vector<const clang::FunctionDecl *> &userBodies() const;
  /// The user's variables with static or thread storage, each declaration of them.
  [[nodiscard]] const std::vector<const clang::VarDecl *> &userGlobals() const;
  /// The user's default arguments and default member initialisers, which library code may run.
  [[nodiscard]] const std::vector<const clang::Expr *> &userDefaults() const;
  /// Whether the user's code defines the function with this linkage name.
  [[nodiscard]] bool defines(llvm::StringRef symbol) const;
  /// The body that a call runs, from any unit, or null. For a user's function, its entry above.
  [[nodiscard]] const clang::FunctionDecl *definitionOf(const clang::FunctionDecl *function) const;
  /// One declaration for all those of a variable in every unit: its definition, if that is seen.
  [[nodiscard]] const clang::VarDecl *definitionOf(const clang::VarDecl *variable) const;
  /// The symbol of a function or a variable. Empty if other units cannot name it.
  [[nodiscard]] std::string linkageName(const clang::NamedDecl *declaration) const;
  /// The contexts of the sources that parsed.
  [[nodiscard]] std::vector<clang::ASTContext *> contexts() const;
  /// Index of the source.
  [[nodiscard]] unsigned unitOf(const clang::ASTContext &context) const;
  [[nodiscard]] bool isUserCode(const clang::Decl *declaration) const;

  [[nodiscard]] ir::Location locate(const clang::ASTContext &context,
                                    clang::SourceLocation place) const;
  /// Round a statement and its semicolon, and the pragmas that belong to a loop. Empty if the text
  /// there cannot be edited.
  [[nodiscard]] std::optional<ir::Span> spanOfStatement(const clang::ASTContext &context,
                                                        const clang::Stmt *statement) const;
  /// From the first token to the last.
  [[nodiscard]] std::optional<ir::Span> spanOfTokens(const clang::ASTContext &context,
                                                     clang::SourceRange range) const;
  [[nodiscard]] const Tokens &tokensOf(const clang::ASTContext &context) const;
  [[nodiscard]] const CodeOptions &optionsOf(const clang::ASTContext &context) const;
  [[nodiscard]] clang::Sema &semaOf(const clang::ASTContext &context) const;
  /// What anchors refer to.
  [[nodiscard]] const std::vector<ir::UserFile> &userFiles() const;
  /// One a source.
  [[nodiscard]] std::vector<ir::UnitText> unitTexts() const;

private:
  struct Member {
    std::string name;
    std::unique_ptr<Unit> unit; ///< Null if the source did not parse.
    std::unique_ptr<clang::ASTNameGenerator> mangler;
  };

  void link();

  std::vector<ir::UserFile> files;
  std::vector<Member> members;
  llvm::DenseMap<const clang::ASTContext *, unsigned> indexOfContext;
  std::vector<const clang::FunctionDecl *> bodies;
  std::vector<const clang::FunctionDecl *> functions;
  std::vector<const clang::VarDecl *> globals;
  std::vector<const clang::Expr *> defaults;
  llvm::StringMap<const clang::FunctionDecl *> functionsByName;
  mutable llvm::StringMap<const clang::VarDecl *> variablesByName;
  mutable llvm::DenseMap<const clang::FunctionDecl *, const clang::FunctionDecl *> resolved;
};

} // namespace looplift::frontend
