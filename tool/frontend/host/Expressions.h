// Lists the loads, stores and calls that an expression performs, the implicit ones too.
//   cell[i] = other;     a load and a store if the struct is trivial, or else a call
//   delete mesh;         a call to a destructor, perhaps a virtual one
// Operands that are not evaluated, and constant expressions, yield nothing.
#pragma once

#include "frontend/host/Copies.h"
#include "frontend/host/Elements.h"
#include "frontend/host/Operands.h"

#include <clang/AST/ExprCXX.h>

namespace looplift::frontend {

class Expressions {
public:
  Expressions(Registry &registry, Origins &origins, const clang::ASTContext &context,
              ir::HostFunction &function, const clang::FunctionDecl *declaration = nullptr);

  /// Also takes the statements inside a statement expression.
  void walk(const clang::Stmt *node);
  /// For code that the compiler made up, whose locations point at other text.
  void walkTextless(const clang::Stmt *node);
  /// The lengths of the variable-length arrays that it spells out.
  void walkLengths(clang::QualType type);
  /// The initialiser and the end of life of a variable.
  void declare(const clang::VarDecl *variable);
  void destroy(clang::QualType type, clang::SourceLocation place, ir::Origin origin, bool deferred);
  /// A range-for's copies of the elements of `range`.
  void copyElements(const clang::Expr *range);
  /// A load and a store that no guard can be put round.
  void updateTextless(const clang::Expr *lvalue);
  ir::HostCall &addCall(ir::HostCall::Kind kind, clang::SourceLocation place);

  /// What is found belongs to this statement.
  std::size_t statement = 0;
  /// Other instantiations share the text, and may give it another meaning.
  bool isTemplate = false;
  /// In C: how many unnamed objects have been met that a block round them would end too early.
  unsigned unnamedObjects = 0;

private:
  enum class Use : std::uint8_t { Read, Write, Update };

  /// False unless the node is a site's call, or a copy that a site makes.
  bool walkSiteOperand(const clang::Stmt *node);
  void walkNode(const clang::Stmt *node);
  bool walkAccess(const clang::Stmt *node);
  bool walkCall(const clang::Stmt *node);
  bool walkHidden(const clang::Stmt *node);
  void use(const clang::Expr *lvalue, Use use, const clang::Expr *assignment = nullptr);
  void useVolatile(const clang::Expr *lvalue, const clang::Expr *whole);
  void noteName(const clang::ValueDecl *named, clang::SourceLocation place, bool escapes);
  void notePun(const clang::Expr *expression);
  void noteHandler(const clang::Expr *handler);
  void noteUsersPointer(const clang::Expr *expression);
  void call(const clang::CallExpr *call);
  void construct(const clang::CXXConstructExpr *construction);
  void allocate(const clang::CXXNewExpr *allocation);
  void release(const clang::CXXDeleteExpr *release);
  void capture(const clang::LambdaExpr *lambda);
  void atomically(const clang::AtomicExpr *atomic);
  ir::HostCall &addCallTo(const clang::FunctionDecl *callee, clang::SourceLocation place);
  const ir::HostArgument &addArgument(ir::HostCall &call, const clang::FunctionDecl *callee,
                                      const clang::Expr *operand);

  Registry &registry;
  Origins &origins;
  const clang::ASTContext &context;
  ir::HostFunction &function;
  const clang::FunctionDecl *declaration;
  Operands operands;
  Elements elements;
  CalleeNames calleeNames;
};

/// Whether it is initialised when a thread first uses it, or any other such variable.
bool startsWithThread(const clang::VarDecl *variable);

} // namespace looplift::frontend
