#include "ir/Address.h"

#include "ir/Buffer.h"
#include "ir/Walk.h"

namespace looplift::ir {

bool isStep(Expr address) { return address->op == Op::Index || address->op == Op::Field; }

Expr baseOf(Expr address) { return isStep(address) ? baseOf(address[0]) : address; }

std::int64_t memberOffset(Expr address) {
  return isStep(address) ? address->integer + memberOffset(address[0]) : 0;
}

bool hasSubscript(Expr address) {
  return address->op == Op::Index || (address->op == Op::Field && hasSubscript(address[0]));
}

bool isFixed(Expr address) {
  return address->op != Op::Index && address->op != Op::Cell &&
         ((address->op != Op::Field && address->op != Op::Load) || isFixed(address[0]));
}

Route routeOf(Expr address) {
  if (address->op == Op::Cell) {
    Route route{arrayOf(address).root, {}};
    for (const Table &table : arrayOf(address).tables)
      route.hops.push_back(table.offset);
    return route;
  }
  if (isFixed(address))
    return {address, {}};
  Route route = routeOf(address[0]);
  if (address->op == Op::Load)
    route.hops.push_back(memberOffset(address[0]));
  return route;
}

Stores::Stores(const Stmt &stmt, const std::set<Expr> &changing) : changing(&changing) {
  add(stmt);
}

Stores::Stores(const Body &body, const std::set<Expr> &changing) : changing(&changing) {
  for (const Stmt &stmt : body)
    add(stmt);
}

void Stores::add(const Stmt &stmt) {
  forEachStmt(stmt, [&](const Stmt &inner) {
    if (!isStore(inner))
      return;
    const Route route = routeOf(inner.target[0]);
    anywhere = anywhere || !isKnown(route);
    routes.insert(route);
    types.insert(inner.target->type);
  });
}

bool Stores::isKnown(const Route &route) const {
  return !anyOf(route.root,
                [&](Expr part) { return part->op == Op::Select || changing->contains(part); });
}

bool Stores::reach(Expr expr) const {
  return !routes.empty() && anyOf(expr, [&](Expr part) {
    if (part->op != Op::Load || part->type == Type::Pointer)
      return false;
    const Route route = routeOf(part[0]);
    return anywhere || !isKnown(route) || routes.contains(route);
  });
}

bool Stores::disturb(Expr expr) const {
  // Arrays that are used at a fixed cell are never allowed to be one.
  const auto moves = [&](Expr part) {
    return changing->contains(part) || (part->op == Op::Load && part->type != Type::Pointer);
  };
  return reach(expr) || anyOf(expr, [&](Expr part) {
           return part->op == Op::Load && isFloat(part->type) && types.contains(part->type) &&
                  anyOf(part[0], moves);
         });
}

} // namespace looplift::ir
