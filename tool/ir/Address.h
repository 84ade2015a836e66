// Taking addresses apart.
//   &g->u[i][j].x     base `g->u[i]`, a loaded pointer; subscript j; member offset of x
#pragma once

#include "ir/Stmt.h"

#include <set>
#include <vector>

namespace looplift::ir {

/// Whether the address ends in a subscript or a member.
bool isStep(Expr address);
/// The pointer that is left when subscripts and members are taken off.
Expr baseOf(Expr address);
/// The bytes that members add to the base.
std::int64_t memberOffset(Expr address);
/// Whether there is a subscript after the base.
bool hasSubscript(Expr address);
/// Whether there is none anywhere on the way: `&g->mesh->nx`.
bool isFixed(Expr address);

/// The way to an array, whatever the subscripts. A launch checks that arrays with different routes
/// do not overlap where one is written.
struct Route {
  Expr root;                      ///< The plain address that it starts with.
  std::vector<std::int64_t> hops; ///< The member offset of each pointer on the way.

  auto operator<=>(const Route &) const = default;
};
Route routeOf(Expr address);

/// The memory that a piece of code stores to.
class Stores {
public:
  /// `changing` are the variables that are assigned anywhere in the region.
  Stores(const Stmt &stmt, const std::set<Expr> &changing);
  Stores(const Body &body, const std::set<Expr> &changing);

  /// Whether a load in the expression may read what is stored. No code stores pointers.
  [[nodiscard]] bool reach(Expr expr) const;
  /// The same, allowing that floating-point arrays with different routes may be one array.
  [[nodiscard]] bool disturb(Expr expr) const;

private:
  void add(const Stmt &stmt);
  [[nodiscard]] bool isKnown(const Route &route) const;

  const std::set<Expr> *changing;
  std::set<Route> routes;
  std::set<Type> types;
  bool anywhere = false;
};

} // namespace looplift::ir
