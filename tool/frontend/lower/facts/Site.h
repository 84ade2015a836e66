// A run of statements in one of the user's functions, and what host text placed just before it
// can name.
//   static double gain;   void f(void) { int gain; for (...) a[i] = scaled(a[i]); }
// `scaled` reads the global `gain`, which the site cannot name, so the end of its unit exports it.
#pragma once

#include "frontend/lower/facts/Vectors.h"
#include "frontend/parse/Program.h"
#include "ir/Outline.h"

#include <llvm/ADT/ArrayRef.h>

#include <memory>
#include <optional>
#include <string>

namespace looplift::frontend::lower {

/// The function's declarations that are in scope, innermost first.
struct Visible {
  const clang::NamedDecl *declaration;
  const Visible *outer;
};

struct Site {
  const clang::FunctionDecl *function;
  const Visible *visible;
  llvm::ArrayRef<const clang::Stmt *> statements;
  /// The rest of their block.
  llvm::ArrayRef<const clang::Stmt *> following;
  /// The `omp parallel` round them in their function, or null.
  const clang::Stmt *region = nullptr;
  /// Every thread of a team runs them.
  bool byTeam = false;
  /// Variables in which each thread gathers its part of a result, from their initialisers on.
  llvm::ArrayRef<const clang::VarDecl *> parts;
  ir::LargeArrays largeArrays = ir::LargeArrays::InMemory;
  /// Unless it is a statement, the one of `statements` is the node of a BulkOperand.
  ir::SiteForm form = ir::SiteForm::Statement;
  /// The region fills them again first.
  std::vector<FreshVector> fresh;
  /// Whether the region takes in these ways out of it, rather than assume them away.
  bool followsReturns = false;
  bool followsJumps = false;
};

/// An lvalue that means this variable or structured binding at the site.
std::optional<std::string> spellingAt(const Site &site, const clang::ValueDecl *variable);
/// For a global or a function that the end of its unit can name.
std::optional<ir::Export> exportOf(const Program &program, const clang::ValueDecl *global);
/// Of `typeid(record)`, if the end of its unit can name that.
std::optional<ir::Export> exportOfType(const Program &program, const clang::CXXRecordDecl *record);
/// "::solver::Grid", if it is public and no template, function or unnamed class encloses it.
std::optional<std::string> qualifiedName(const clang::NamedDecl *declaration);
bool isMentionedIn(llvm::ArrayRef<const clang::Stmt *> statements, const clang::Decl *declaration);

} // namespace looplift::frontend::lower
