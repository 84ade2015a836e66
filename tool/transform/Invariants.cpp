#include "transform/Invariants.h"

#include "analysis/IndexLists.h"

#include <llvm/ADT/STLExtras.h>

namespace looplift::transform {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

/// Each takes a register or two.
constexpr std::size_t MostValues = 16;

class Hoister {
public:
  Hoister(const Stmt &loop, const analysis::Accesses &accesses)
      : loop(loop), accesses(accesses), assigned(effectsOf(loop).assigned) {}

  Body run() && {
    if (!isInvariant(loop.value) || !isInvariant(loop.limit))
      return {loop};
    for (const Stmt &stmt : openingOf(loop))
      for (const Expr operand : operandsOf(stmt))
        collect(operand);
    if (ahead.empty())
      return {loop};
    substitute(ahead.emplace_back(loop).body, values);
    return {branch(withinLimit(loop, loop.value), std::move(ahead), {}, loop.where)};
  }

private:
  [[nodiscard]] bool isInvariant(Expr value) const {
    return !anyOf(value, [&](Expr part) {
      return assigned.contains(part) ||
             (part->op == Op::Load && !analysis::isUntouched(accesses.of(part), accesses));
    });
  }

  /// Only loads and choices are taken, so that a subscript still shows what it is a multiple of.
  void collect(Expr root) {
    explore(root, [&](Expr part) {
      const bool isLazy = part->op == Op::Select || part->op == Op::And || part->op == Op::Or;
      if ((isLazy || part->op == Op::Load) && hasLoad(part) && isInvariant(part)) {
        take(part);
        return false;
      }
      const std::size_t evaluated = part->op == Op::Cell ? part->buffer->rank() : 1;
      if (!isLazy && part->op != Op::Cell)
        return true;
      for (const Expr operand : std::span(part->operands).first(evaluated))
        collect(operand);
      return false;
    });
  }

  void take(Expr value) {
    if (values.contains(value) || values.size() == MostValues)
      return;
    const Expr held = variable(value->op == Op::Load ? arrayOf(value).name() : "", value->type);
    ahead.push_back(assign(held, value, loop.where));
    values[value] = held;
  }

  const Stmt &loop;
  const analysis::Accesses &accesses;
  ExprSet assigned;
  ExprMap values;
  Body ahead;
};

} // namespace

std::span<const Stmt> openingOf(const Stmt &loop) {
  if (loop.kind != Kind::For || loop.schedule.kind != Schedule::Kind::Serial)
    return {};
  return {loop.body.begin(), llvm::find_if(loop.body, [](const Stmt &stmt) {
            return stmt.kind != Kind::Assign && stmt.kind != Kind::Declare;
          })};
}

void hoistInvariants(Body &body) {
  const analysis::Accesses accesses(body);
  body = expanded(body, [&](const Stmt &, Stmt stmt) {
    return openingOf(stmt).empty() || hasLoop(stmt.body) ? Body{std::move(stmt)}
                                                         : Hoister(stmt, accesses).run();
  });
}

} // namespace looplift::transform
