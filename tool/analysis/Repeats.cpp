#include "analysis/Repeats.h"

#include "ir/Liveness.h"
#include "ir/site/Nest.h"

#include <algorithm>

namespace looplift::analysis {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

bool onlyNotes(const Body &body, const ExprSet &slots) {
  const Effects effects = effectsOf(body);
  return effects.left.empty() && std::ranges::includes(slots, effects.assigned);
}

/// The loop's body as its last iteration runs it, if that does all that any other does.
std::optional<Body> lastOfRepeats(const Stmt &loop, const ExprSet &slots) {
  const Expr isLast = binary(Op::Equal, loop.target, lastCounter(loop));
  Body body = loop.body;
  changeEachStmt(body, [&](Stmt &stmt) {
    if (stmt.kind != Kind::If || !stmt.otherwise.empty() || !mentions(stmt.value, isLast) ||
        !onlyNotes(stmt.body, slots))
      return;
    Expr rest = boolean(true);
    for (const Expr conjunct : conjunctsOf(stmt.value))
      rest = conjunct == isLast ? rest : binary(Op::And, rest, conjunct);
    stmt.value = rest;
  });
  const Effects effects = effectsOf(body);
  if (effects.read.contains(loop.target) || !effects.left.empty() ||
      mentionsAny(isLast, effects.assigned))
    return std::nullopt;
  return body;
}

} // namespace

void skipRepeats(Body &body, const ExprSet &slots) {
  const Liveness liveness(body, slots);
  body = expanded(body, [&](const Stmt &original, Stmt stmt) {
    const auto isCarried = [&](Expr storage) {
      return !slots.contains(storage) && liveness.atHead(original).contains(storage);
    };
    if (stmt.kind == Kind::For && std::ranges::none_of(effectsOf(stmt.body).assigned, isCarried))
      if (std::optional<Body> last = lastOfRepeats(stmt, slots))
        return Body{branch(withinLimit(stmt, stmt.value), std::move(*last))};
    return Body{std::move(stmt)};
  });
}

} // namespace looplift::analysis
