// Describes the operands of loads, stores and calls: what they denote, and which text to wrap.
//   s->flags.wet = 1;        a bit-field has no address, so the handle is s->flags
//   fwrite(u[2], ...)        a cursor to floats, into the variable u
#pragma once

#include "frontend/host/Origins.h"

namespace looplift::frontend {

class Operands {
public:
  Operands(Registry &registry, Origins &origins, const clang::ASTContext &context)
      : registry(registry), origins(origins), context(context) {}

  /// With no statement, direction or assignment.
  ir::HostAccess access(const clang::Expr *lvalue);
  ir::HostArgument argument(const clang::Expr *operand);
  /// The object of a member function, which may be given by a pointer.
  ir::HostArgument object(const clang::Expr *operand);
  [[nodiscard]] std::optional<ir::Span> spanOf(const clang::Expr *expression) const;

  /// Set while the expressions at hand have no text of their own, or none that may be edited.
  bool textless = false;

private:
  [[nodiscard]] std::optional<ir::Handle> handleOf(const clang::Expr *operand,
                                                   bool isPointer) const;
  [[nodiscard]] std::optional<ir::Span> variableOf(const clang::Expr *pointer) const;
  /// An object that is made on the spot leads to less than its type may.
  void narrow(const clang::Expr *operand, ir::Reach &reach);
  ir::HostArgument cursor(const clang::Expr *operand);
  ir::HostArgument reference(const clang::Expr *operand);

  Registry &registry;
  Origins &origins;
  const clang::ASTContext &context;
};

} // namespace looplift::frontend
