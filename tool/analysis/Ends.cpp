#include "analysis/Ends.h"

#include "ir/Buffer.h"

#include <llvm/ADT/STLExtras.h>

namespace looplift::analysis {
namespace {

using namespace ir;

bool canMove(const Stmt &stmt, const Stmt &loop, llvm::function_ref<bool(const Stmt &)> suffices) {
  const auto all = [&](const Body &body) {
    return llvm::all_of(body, [&](const Stmt &inner) { return canMove(inner, loop, suffices); });
  };
  if (stmt.kind == Stmt::Kind::Block)
    return all(stmt.body);
  if (stmt.kind == Stmt::Kind::If)
    return !mayChange(loop, stmt.value) && all(stmt.body) && all(stmt.otherwise);
  if (!suffices(stmt))
    return false;
  const bool visits = stmt.kind == Stmt::Kind::Visit;
  return llvm::none_of(
      visits ? stmt.target[0]->operands : std::vector{stmt.value[1]},
      [&](Expr value) { return mayChange(loop, substitute(value, {{loop.target, loop.value}})); });
}

} // namespace

bool isLinearIn(Expr value, Expr counter) {
  return llvm::all_of(polynomialOf(value).terms(), [&](const auto &term) {
    const auto uses =
        llvm::count_if(term.first, [&](Expr atom) { return mentions(atom, counter); });
    return uses <= 1 && uses == llvm::count(term.first, counter);
  });
}

bool mayChange(const Stmt &code, Expr value) {
  ExprSet assigned;
  std::set<Array> written;
  std::set<Type> floats;
  forEachStmt(code, [&](const Stmt &stmt) {
    if (const Expr set = storageSetBy(stmt))
      assigned.insert(set);
    if (isStore(stmt))
      written.insert(arrayOf(stmt.target));
    if (isStore(stmt) && isFloat(stmt.target->type))
      floats.insert(stmt.target->type);
  });
  return anyOf(value, [&](Expr part) {
    return assigned.contains(part) || (part->op == Op::Load && floats.contains(part->type)) ||
           (part->op == Op::Cell && written.contains(arrayOf(part)));
  });
}

std::optional<Body> atEnds(const Stmt &stmt, const Stmt &loop,
                           llvm::function_ref<bool(const Stmt &)> suffices) {
  if (!canMove(stmt, loop, suffices) || mayChange(loop, loop.value) || mayChange(loop, loop.limit))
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
