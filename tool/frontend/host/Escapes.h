// Which of the program's memory each call hands to code without a body.
//   lib_log(handle, &u[k], "u");     nothing, the block that u starts, and nothing
// An address must be in a closed list of forms. Any other is Unbounded or Anything.
#pragma once

#include "frontend/host/Handles.h"
#include "frontend/host/Provenance.h"

#include <deque>

namespace looplift::frontend {

class Escapes {
public:
  Escapes(const Program &program, Types &types, Allocations &allocations)
      : program(program), provenance(program), handles(program, types, allocations) {}

  /// Takes each node that is evaluated, parents first.
  void note(const clang::Stmt *node, const clang::FunctionDecl *within, ir::Library library);
  void noteDeclaration(const clang::VarDecl *variable);
  void noteName(const clang::VarDecl *variable, bool takesAddress);
  /// For the last argument of the function's last call. `textOf` gives what may take a guard.
  void noteArgument(ir::HostFunction &function, const clang::Expr *operand,
                    llvm::function_ref<std::optional<ir::Span>(const clang::Expr *)> textOf);
  /// Sets the arguments' `escape`. The two lists go side by side.
  void finish(const std::deque<const clang::FunctionDecl *> &declarations,
              const std::deque<ir::HostFunction> &functions);

  /// Once it has finished: as in ir::HostProgram.
  bool areHidden = false;
  ir::TypeSet handedOut;

private:
  /// The object in which an address lies. For a Block, the pointer that may start one.
  struct Root {
    ir::Escape::Kind kind = ir::Escape::Kind::Unbounded;
    const clang::Expr *expression = nullptr;
  };

  struct Argument {
    ir::HostFunction *function;
    std::size_t call;
    std::size_t position;
    const clang::Expr *operand;
    Root root;
    std::optional<ir::Span> text;
  };

  static Root rootOfPointee(const clang::Expr *pointer);
  static Root rootOfObject(const clang::Expr *lvalue);
  static Root rootOfElement(const clang::CallExpr *call);
  void noteList(const clang::InitListExpr *list);
  void noteField(const clang::FieldDecl *field, const clang::Expr *value);
  void noteFields(clang::QualType record);
  void noteFunction(const clang::FunctionDecl *declaration, const ir::HostFunction &function);
  bool shares(const Argument &argument);
  [[nodiscard]] ir::Escape::Kind kindOf(const Argument &argument);

  const Program &program;
  Provenance provenance;
  Handles handles;
  std::vector<Argument> arguments;
  /// The variables that a library may name too, and whether each has its address taken.
  std::map<const clang::VarDecl *, bool> globals;
  std::set<const clang::ValueDecl *> assigned;
};

} // namespace looplift::frontend
