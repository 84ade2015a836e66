// Removes what nothing reads, and the temporaries that lowering leaves.
#include "ir/Liveness.h"
#include "normalize/Passes.h"

namespace looplift::normalize {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

/// Longer expressions are hard to read, and deep ones would overflow the stack.
constexpr int LargestInlined = 200;

Body keepWhatMatters(const Body &body, const Liveness &liveness) {
  Body kept;
  for (const Stmt &stmt : body) {
    if (stmt.kind != Kind::Declare && !liveness.matters(stmt))
      continue;
    Stmt &copy = kept.emplace_back(stmt);
    copy.body = keepWhatMatters(stmt.body, liveness);
    copy.otherwise = keepWhatMatters(stmt.otherwise, liveness);
  }
  return kept;
}

struct Tally {
  int definitions = 0;
  int uses = 0;
};

std::map<Expr, Tally> tally(const Body &body) {
  std::map<Expr, Tally> counts;
  forEachStmt(body, [&](const Stmt &stmt) {
    if (const Expr set = storageSetBy(stmt); set && stmt.kind != Kind::Declare)
      ++counts[set].definitions;
    for (const Expr operand : operandsOf(stmt)) {
      counts[operand].uses += isStorage(operand);
      explore(operand, [&](Expr part) {
        for (const Expr inner : part->operands)
          if (isStorage(inner))
            ++counts[inner].uses;
        return true;
      });
    }
  });
  return counts;
}

/// Moves the assignment at `from` into a later statement of the list, if that is its only use.
bool moveIntoUse(Body &body, std::size_t from) {
  const Expr temporary = body[from].target;
  const Expr value = body[from].value;
  for (std::size_t at = from + 1; at < body.size(); ++at) {
    Stmt &stmt = body[at];
    for (const Expr operand : operandsOf(stmt)) {
      if (!mentions(operand, temporary))
        continue;
      // A variable that the user named stays, unless it is only copied.
      if (!temporary->name.empty() && (operand != temporary || isStore(stmt)))
        return false;
      rewriteOperands(stmt, [&](Expr part) { return substitute(part, {{temporary, value}}); });
      return true;
    }
    const Effects effects = effectsOf(stmt);
    if (mentionsAny(value, effects.assigned) || (!effects.stored.empty() && hasLoad(value)))
      return false;
  }
  return false;
}

} // namespace

void removeDeadCode(Body &body, const ExprSet &live) {
  body = keepWhatMatters(body, Liveness(body, live));
  const std::map<Expr, Tally> counts = tally(body);
  forEachBody(body, [&](Body &list) {
    std::erase_if(list, [&](const Stmt &stmt) {
      return stmt.kind == Kind::Declare && !counts.contains(stmt.target);
    });
  });
}

void inlineTemporaries(Body &body, const ExprSet &live) {
  std::map<Expr, Tally> counts = tally(body);
  forEachBody(body, [&](Body &list) {
    Body kept;
    for (std::size_t at = 0; at < list.size(); ++at) {
      const Stmt &stmt = list[at];
      const bool once = stmt.kind == Kind::Assign && stmt.target->op == Op::Variable &&
                        !live.contains(stmt.target) && counts[stmt.target].definitions == 1 &&
                        counts[stmt.target].uses == 1 &&
                        treeSize(stmt.value, LargestInlined) < LargestInlined;
      if (!once || !moveIntoUse(list, at))
        kept.push_back(std::move(list[at]));
    }
    list = std::move(kept);
  });
}

} // namespace looplift::normalize
