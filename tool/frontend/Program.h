// The parsed program, for the rest of the frontend.
#pragma once

#include "frontend/Parse.h"
#include "ir/Source.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Decl.h>
#include <clang/AST/Stmt.h>

#include <optional>
#include <vector>

namespace looplift::frontend {

class Program {
public:
  /// Every function with a body in the user's files: instantiations but not their patterns, and
  /// lambdas' call operators too. An inline function that several units define stands once.
  [[nodiscard]] const std::vector<const clang::FunctionDecl *> &userFunctions() const;
  /// The body that a call runs, from any unit, or null. For a user's function, its entry above.
  [[nodiscard]] const clang::FunctionDecl *definitionOf(const clang::FunctionDecl *function) const;
  /// One declaration for all those of a variable in every unit: its definition, if that is seen.
  [[nodiscard]] const clang::VarDecl *definitionOf(const clang::VarDecl *variable) const;
  /// The contexts of the sources that parsed.
  [[nodiscard]] std::vector<clang::ASTContext *> contexts() const;
  /// Index of the source.
  [[nodiscard]] unsigned unitOf(const clang::ASTContext &context) const;
  [[nodiscard]] bool isUserCode(const clang::Decl *declaration) const;

  [[nodiscard]] ir::Location locate(const clang::ASTContext &context,
                                    clang::SourceLocation place) const;
  /// Round a statement and its semicolon. Empty if the text there cannot be edited.
  std::optional<ir::Span> spanOfStatement(const clang::ASTContext &context,
                                          const clang::Stmt *statement);
};

} // namespace looplift::frontend
