#include "analysis/Ends.h"

#include "ir/Buffer.h"

#include <llvm/ADT/STLExtras.h>

namespace looplift::analysis {
namespace {

using namespace ir;

class Mover {
public:
  Mover(const Stmt &loop, llvm::function_ref<bool(const Stmt &)> suffices)
      : counter(loop.target), suffices(suffices), assigned(effectsOf(loop.body).assigned) {
    std::erase_if(assigned, [](Expr storage) { return storage->type == Type::Range; });
    forEachStmt(loop.body, [&](const Stmt &stmt) {
      if (isStore(stmt))
        written.insert(arrayOf(stmt.target));
    });
  }

  [[nodiscard]] bool isSteady(Expr value) const {
    return !anyOf(value, [&](Expr part) {
      return assigned.contains(part) ||
             (part->op == Op::Load && (!isCell(part) || written.contains(arrayOf(part))));
    });
  }

  [[nodiscard]] bool canMove(const Stmt &stmt) const {
    const auto all = [&](const Body &body) {
      return llvm::all_of(body, [&](const Stmt &inner) { return canMove(inner); });
    };
    if (stmt.kind == Stmt::Kind::Block)
      return all(stmt.body);
    if (stmt.kind == Stmt::Kind::If)
      return !mentions(stmt.value, counter) && isSteady(stmt.value) && all(stmt.body) &&
             all(stmt.otherwise);
    return suffices(stmt) && isSteady(stmt.kind == Stmt::Kind::Visit ? stmt.target[0] : stmt.value);
  }

private:
  Expr counter;
  llvm::function_ref<bool(const Stmt &)> suffices;
  ExprSet assigned;
  std::set<Array> written;
};

} // namespace

bool isLinearIn(Expr value, Expr counter) {
  return llvm::all_of(polynomialOf(value).terms(), [&](const auto &term) {
    const auto uses =
        llvm::count_if(term.first, [&](Expr atom) { return mentions(atom, counter); });
    return uses <= 1 && uses == llvm::count(term.first, counter);
  });
}

std::optional<Body> atEnds(const Stmt &stmt, const Stmt &loop,
                           llvm::function_ref<bool(const Stmt &)> suffices) {
  const Mover mover(loop, suffices);
  if (!mover.isSteady(loop.value) || !mover.isSteady(loop.limit) || !mover.canMove(stmt))
    return std::nullopt;
  Body first{stmt};
  Body last{stmt};
  substitute(first, {{loop.target, loop.value}});
  substitute(last, {{loop.target, lastCounter(loop)}});
  if (last != first) {
    renewLabels(last);
    append(first, std::move(last));
  }
  return first;
}

} // namespace looplift::analysis
