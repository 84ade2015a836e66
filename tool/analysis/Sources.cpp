#include "analysis/Sources.h"

#include "analysis/IndexLists.h"

#include <llvm/ADT/STLExtras.h>

namespace looplift::analysis {

using namespace ir;

Sources::Sources(const Access &access, const Body &body) {
  const auto add = [&](Expr root) {
    explore(root, [&](Expr part) {
      if (isStorage(part) || part->op == Op::Load)
        all.insert(part);
      return true;
    });
  };
  add(access.load[0]);
  for (std::size_t known = -1; known != all.size();) {
    known = all.size();
    forEachStmt(body, [&](const Stmt &stmt) {
      if (const Expr set = storageSetBy(stmt); set && stmt.value && all.contains(set))
        add(stmt.value);
    });
  }
}

bool Sources::hasData() const {
  return llvm::any_of(all, [](Expr source) { return source->op == Op::Load; });
}

bool Sources::hasFloats() const {
  return llvm::any_of(all,
                      [](Expr source) { return source->op == Op::Load && isFloat(source->type); });
}

bool Sources::movesWith(const Stmt &loop, const Liveness &liveness) const {
  if (loop.kind == Stmt::Kind::For)
    return all.contains(loop.target);
  return llvm::any_of(effectsOf(loop.body).assigned, [&](Expr set) {
    return all.contains(set) && liveness.atHead(loop).contains(set);
  });
}

bool isSteeredByStores(const Body &body, const Accesses &accesses) {
  ExprSet stored;
  for (const Access &access : accesses.all)
    if (!access.writes && !isUntouched(access, accesses))
      stored.insert(access.load);
  const auto isStored = [&](Expr value) { return value && mentionsAny(value, stored); };
  for (std::size_t known = -1; known != stored.size();) {
    known = stored.size();
    forEachStmt(body, [&](const Stmt &stmt) {
      if (const Expr set = storageSetBy(stmt); set && isStored(stmt.value))
        stored.insert(set);
    });
  }
  const auto steers = [&](Expr part) {
    switch (part->op) {
    case Op::Cell:
      return isStored(part);
    case Op::Element:
    case Op::Divide:
    case Op::Remainder:
      return !isFloat(part[1]->type) && isStored(part[1]);
    case Op::And:
    case Op::Or:
    case Op::Select:
      return isStored(part[0]);
    default:
      return false;
    }
  };
  bool found = false;
  forEachStmt(body, [&](const Stmt &stmt) {
    const bool decides =
        stmt.kind != Stmt::Kind::Assign && (!stmt.body.empty() || !stmt.otherwise.empty());
    for (const Expr root : {stmt.target, stmt.value, stmt.limit})
      found = found || (root && ((decides && isStored(root)) || anyOf(root, steers)));
  });
  return found;
}

} // namespace looplift::analysis
