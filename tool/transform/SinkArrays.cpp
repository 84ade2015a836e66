// Declares a local array in the innermost loop whose iterations each fill it before they read it.
//   for (k...) { double t[5]; for (i...) { for (m...) t[m] = ...; u[k][i] = t[0] - t[4]; } }
// With `t` declared in the loop over i, that loop carries nothing.
#include "transform/Copies.h"
#include "transform/Pass.h"
#include "transform/Rewriting.h"

#include <llvm/ADT/STLExtras.h>

namespace looplift::transform {
namespace {

using namespace ir;

bool declares(const Stmt &stmt, Expr local) {
  return stmt.kind == Stmt::Kind::Declare && stmt.target == local;
}

/// Whether a loop that has loops or stores of its own, and so may be worth threads, uses the array
/// and leaves it undeclared.
bool isSharedByLoop(const Body &body, Expr local) {
  bool found = false;
  forEachStmt(body, [&](const Stmt &loop) {
    if (found || loop.kind != Stmt::Kind::For)
      return;
    const Effects effects = effectsOf(loop.body);
    if (!effects.assigned.contains(local) || !effects.read.contains(local))
      return;
    found = !effects.stored.empty() || !effects.reduced.empty();
    forEachStmt(loop, [&](const Stmt &stmt) { found = found && !declares(stmt, local); });
  });
  return found;
}

/// The counter of the loop that should declare it, or null.
Expr newHome(const Nest &nest, Expr local, analysis::Filling &needed, Context &context) {
  const Array array{variable(local->name, Type::Pointer), {}, Space::Scratch};
  const NestPtr seen = share(withCells(nest, local, array));
  const analysis::Accesses &accesses = context.analyses.accesses(seen);
  for (const Stmt *loop : llvm::reverse(accesses.to(array)[0]->context.loops)) {
    const std::optional<analysis::Filling> filling =
        context.analyses.workArrays(seen).filling(array, *loop);
    if (!filling)
      continue;
    bool isThere = false;
    forEachStmt(*loop, [&](const Stmt &stmt) { isThere = isThere || declares(stmt, local); });
    if (isThere)
      break;
    needed.add(*filling);
    return loop->target;
  }
  return {};
}

} // namespace

Outcome sinkLocalArrays(SiteIR site, Context &context) {
  return forEachNest(site, [&](NestPtr nest) -> NestOutcome {
    ExprSet locals = effectsOf(nest->body).assigned;
    std::erase_if(locals, [](Expr storage) { return storage->op != Op::Array; });
    analysis::Filling filling;
    for (const Expr local : locals) {
      const Expr counter =
          isSharedByLoop(nest->body, local) ? newHome(*nest, local, filling, context) : Expr();
      if (!counter)
        continue;
      Nest changed = *nest;
      changed.body = expanded(nest->body, [&](const Stmt &original, Stmt stmt) {
        if (original.kind == Stmt::Kind::For && original.target == counter)
          stmt.body.insert(stmt.body.begin(), declare(local, original.where));
        return declares(original, local) ? Body() : Body{std::move(stmt)};
      });
      nest = share(std::move(changed));
    }
    Premises premises;
    premises.require(filling.condition, Check::Risk::Unfilled);
    site.isDoubtful = site.isDoubtful || filling.isDoubtful;
    return Proved(Nests{nest}, std::move(premises));
  });
}

} // namespace looplift::transform
