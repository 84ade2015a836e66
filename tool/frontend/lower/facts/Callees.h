// Which of the user's functions with loops a statement may reach by direct calls.
//   a = b + c;     reaches the loop in Vec::operator=<Plus<Vec, Vec>>, also through library code
#pragma once

#include "frontend/lower/facts/LibraryLoops.h"
#include "frontend/parse/Program.h"

#include <llvm/ADT/DenseMap.h>

#include <map>
#include <vector>

namespace looplift::frontend::lower {

class Callees {
public:
  explicit Callees(const Program &program);

  /// Indices into the program's user functions, in order.
  std::vector<std::size_t> of(const clang::Stmt *statement);

  /// Whether it hands one of the user's loops an expression template that holds a view of its own
  /// target: `p += dt * p(1, 0)`. Only a site of the statement sees that the two are one array.
  bool updatesByFormula(const clang::Expr *statement);

  LibraryLoops libraryLoops;

private:
  using Functions = std::vector<const clang::FunctionDecl *>;

  [[nodiscard]] Functions calledIn(llvm::ArrayRef<const clang::Stmt *> roots) const;
  const std::vector<std::size_t> &reachedFrom(const clang::FunctionDecl *function);

  const Program &program;
  llvm::DenseMap<const clang::FunctionDecl *, std::size_t> withLoops;
  std::map<const clang::FunctionDecl *, Functions> direct;
  std::map<const clang::FunctionDecl *, std::vector<std::size_t>> reached;
};

/// Whether it calls a library function that loops over a whole array: memcpy, std::fill, or the
/// assignment of a vector or a valarray. Small constant sizes do not count.
bool isBulkCall(const clang::ASTContext &context, const clang::CallExpr *call);
/// Null unless the statement is one such call, or assigns its value to a variable.
const clang::CallExpr *bulkCallOf(const clang::ASTContext &context, const clang::Expr *statement);
/// Whether such a call only copies or fills, or handles text.
bool onlyKeepsHouse(const clang::CallExpr *call);

} // namespace looplift::frontend::lower
