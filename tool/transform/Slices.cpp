#include "transform/Slices.h"

#include "analysis/IndexLists.h"
#include "ir/Liveness.h"
#include "normalize/Normalize.h"

#include <llvm/ADT/STLExtras.h>

namespace looplift::transform {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

/// The variables and the cells whose values it uses.
ExprSet valuesIn(const Body &body) {
  ExprSet values;
  forEachStmt(body, [&](const Stmt &stmt) {
    for (const Expr operand : operandsOf(stmt))
      explore(operand, [&](Expr part) {
        if (isStorage(part) || part->op == Op::Load)
          values.insert(part);
        return true;
      });
  });
  return values;
}

} // namespace

void removeIdleLoops(Body &body, const ExprSet &live) {
  for (bool found = true; found;) {
    normalize::removeDeadCode(body, live);
    const Liveness liveness(body, live);
    const auto isIdle = [&](const Stmt &loop) {
      bool acts = false;
      forEachStmt(loop, [&](const Stmt &stmt) {
        const Expr set = storageSetBy(stmt);
        acts = acts || stmt.kind == Kind::Require ||
               (set ? liveness.after(loop).contains(set) : actionOf(stmt) != Action::Nothing);
      });
      return !acts && effectsOf(loop).left.empty();
    };
    found = false;
    body = expanded(body, [&](const Stmt &original, Stmt stmt) {
      const bool goes = (isLoop(original) || original.kind == Kind::Block) && isIdle(original);
      found = found || goes;
      return goes ? Body() : Body{std::move(stmt)};
    });
  }
}

Body sliceTo(const Body &body, const std::vector<const analysis::Access *> &visited, Expr value) {
  const ExprSet assigned = effectsOf(body).assigned;
  ExprSet used;
  const auto isKept = [&](const Stmt &stmt) {
    if (stmt.kind != Kind::Require)
      return !isStore(stmt) && stmt.kind != Kind::Reduce;
    return llvm::all_of(valuesIn({stmt}), [&](Expr part) {
      return used.contains(part) || (part->op != Op::Load && !assigned.contains(part));
    });
  };
  for (;;) {
    Body slice = expanded(body, [&](const Stmt &original, Stmt stmt) {
      Body list;
      for (const analysis::Access *access : visited)
        if (access->stmt == &original)
          list.push_back(
              {.kind = Kind::Visit, .target = access->load, .value = value, .where = stmt.where});
      if (isKept(stmt))
        list.push_back(std::move(stmt));
      return list;
    });
    removeIdleLoops(slice, {});
    const std::size_t known = used.size();
    used.merge(valuesIn(slice));
    if (used.size() == known)
      return slice;
  }
}

bool canRunAhead(const Body &slice, const analysis::Accesses &accesses) {
  return llvm::all_of(valuesIn(slice), [&](Expr value) {
    return value->op != Op::Load || analysis::isUntouched(accesses.of(value), accesses);
  });
}

} // namespace looplift::transform
