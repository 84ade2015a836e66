// Where the values of the program's pointers come from, without regard to order.
//   u = malloc(n); t = u; u = v;     each starts a block, if v does
//   h = lib_open();                  the library's own
//   p = u + 1;  scan(&q);            anything
// It follows variables, parameters, members and results. Any use but a load or a store loses one.
#pragma once

#include "frontend/parse/Program.h"

#include <llvm/ADT/DenseSet.h>

#include <map>
#include <set>

namespace looplift::frontend {

class Provenance {
public:
  /// With none of these, it is null.
  struct Sources {
    bool block = false;   ///< The start of one from `malloc` or `new[]`.
    bool library = false; ///< Or a literal. Neither has a size that the allocator could tell.
    bool unknown = false;

    bool operator==(const Sources &) const = default;
  };

  explicit Provenance(const Program &program) : program(program) {}

  /// Takes each node that is evaluated, parents first.
  void note(const clang::Stmt *node, const clang::FunctionDecl *within);
  /// A null `value` stands for any.
  void noteStore(const clang::ValueDecl *holder, const clang::Expr *value);
  /// Call it after all notes, and before of().
  void solve();
  [[nodiscard]] Sources of(const clang::Expr *pointer) const;

private:
  struct Flow {
    Sources sources;
    std::set<std::string> holders;
  };

  [[nodiscard]] std::string keyOf(const clang::ValueDecl *holder) const;
  void addValue(const clang::Expr *value, Flow &flow) const;
  void addResult(const clang::CallExpr *call, Flow &flow) const;
  void addHolder(const clang::ValueDecl *holder, Flow &flow) const;
  [[nodiscard]] Sources sourcesOf(const Flow &flow) const;
  void noteCall(const clang::CallExpr *call);
  void noteChange(const clang::Expr *lvalue, const clang::Expr *value);

  const Program &program;
  std::map<std::string, Flow> flows;
  /// Names whose use has been accounted for.
  llvm::DenseSet<const clang::Expr *> followed;
};

/// The variable or the member that an lvalue is, or null.
const clang::ValueDecl *holderNamedBy(const clang::Expr *lvalue);
/// The same for all units' declarations of it, and perhaps for other records.
std::string nameOfRecord(const clang::RecordDecl *record);
/// Whether only a library other than the standard ones can define it.
bool isForeign(const clang::FunctionDecl *function, const Program &program);

} // namespace looplift::frontend
