// Turns what a region uses from outside into its inputs.
//   int n; double grid[9][9]; Field &f;     `n` is read and assigned directly; the other two are
//                                           addresses, and their contents are memory
#pragma once

#include "frontend/lower/facts/Knowledge.h"
#include "frontend/lower/facts/Site.h"
#include "frontend/lower/values/Storage.h"

#include <map>
#include <set>

namespace looplift::frontend::lower {

class Inputs {
public:
  Inputs(Knowledge &knowledge, const Site &site, Code &code, Storage &storage)
      : knowledge(knowledge), site(site), code(code), storage(storage) {}

  /// A global, or a variable or structured binding of the site's function.
  Place variable(const clang::ValueDecl *declaration);
  Place self();
  ir::Expr addressOf(const clang::FunctionDecl *function);
  ir::Expr addressOf(const clang::NamedDecl *declaration, const ir::Export &exported);
  /// The size of a variable-length array type in the declaration of a variable that the site can
  /// name, or null.
  ir::Expr sizeOf(const clang::VariableArrayType *array);
  /// Whether it is a local of the site's function that keeps its first value and can be named.
  bool isSteady(const clang::ValueDecl *declaration);
  /// Whether it is an object that brings no value into the region and takes none out.
  bool isTemporary(const clang::VarDecl *variable);
  [[nodiscard]] bool isInput(ir::Expr variable) const;

  /// A scalar that the text in front of the site declares.
  ir::Expr declared(const std::string &spelling, std::string name, ir::Type type);
  /// An object that it declares.
  Place declaredObject(const std::string &spelling, std::string name);
  /// Memory for the site's own use, which holds nothing before it or afterwards.
  Place room(std::string name, std::int64_t bytes);

  /// The state of the C library's generator of that kind.
  Place generator(ir::Input::Kind kind, const ir::Refusal &draw);

  /// Null unless the input is a variable or a structured binding.
  [[nodiscard]] const clang::ValueDecl *declarationOf(const ir::Input &input) const;

  /// Leaves out the inputs that the body does not use.
  ir::Region finish(ir::Body body);

private:
  /// With its spelling or its export.
  ir::Input named(const clang::ValueDecl *declaration);
  /// Whether only the site's function can reach it, and only by name. Takes null.
  bool isPrivate(const clang::VarDecl *variable);
  bool isLiveAfter(const clang::VarDecl *variable);
  ir::Expr add(ir::Input input, std::string name, ir::Type type,
               const clang::ValueDecl *declaration = nullptr);
  void checkLayout(const std::string &spelling, clang::QualType type);

  Knowledge &knowledge;
  const Site &site;
  Code &code;
  Storage &storage;
  std::vector<ir::Input> inputs;
  /// The null key stands for `this`.
  llvm::DenseMap<const clang::Decl *, Place> places;
  llvm::DenseMap<const clang::Expr *, ir::Expr> sizes;
  std::map<ir::Input::Kind, Place> generators;
  std::map<ir::Expr, const clang::ValueDecl *> declarations;
  std::set<std::string> layoutChecks;
};

} // namespace looplift::frontend::lower
