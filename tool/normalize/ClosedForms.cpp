// Gives closed forms to the integers and pointers that a For hands on, other than by equal steps.
//   for i in [0, n) { b[i] = a[before]; before = i; }      before = i > 0 ? i - 1 : before0
//   for i in [0, n) { ...out[k + j]...; k = k + i; }       k = k0 + (i * i - i) / 2
#include "ir/Extremes.h"
#include "ir/Liveness.h"
#include "normalize/Iteration.h"
#include "normalize/Passes.h"

namespace looplift::normalize {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

/// A larger one is a hash's, and twice its sum might overflow.
constexpr std::int64_t SteepestSlope = 1 << 16;

/// Whether it is a term of an address. It then cannot grow anywhere near the end of an I64.
bool isTermOfAddress(Expr variable, const Body &body) {
  const auto hasIt = [&](Expr part) {
    return part->op == Op::Load && polynomialOf(part[0], [](Expr, const Polynomial &) {
                                     return true;
                                   }).hasAtom([&](Expr atom) { return atom == variable; });
  };
  bool found = false;
  forEachStmt(body, [&](const Stmt &stmt) {
    for (const Expr root : {stmt.target, stmt.value})
      found = found || (root && anyOf(root, hasIt));
  });
  return found;
}

/// A variable's value at the start of an iteration, and after the loop.
struct Form {
  Expr atHead;
  Expr atEnd;
};

class Solver {
public:
  Solver(const Stmt &loop, const ExprSet &changing)
      : loop(loop), iteration(loop, changing), entered(withinLimit(loop, loop.value)) {
    for (const Stmt &stmt : loop.body)
      iteration.run(stmt);
  }

  [[nodiscard]] std::optional<Form> solve(Expr carried, Expr initial) const {
    if (!iteration.isInvariant(entered))
      return std::nullopt;
    const Expr value = iteration.values().at(carried);
    return isOfCounter(value) ? lagging(value, initial) : summed(carried, initial);
  }

private:
  [[nodiscard]] bool isOfCounter(Expr value) const {
    return iteration.isInvariant(substitute(value, {{loop.target, standIn}}));
  }

  [[nodiscard]] Form lagging(Expr value, Expr initial) const {
    const Expr counter = loop.target;
    const Expr previous = binary(Op::Subtract, counter, integer(counter->type, loop.step));
    const Expr isLater = binary(loop.step > 0 ? Op::Greater : Op::Less, counter, loop.value);
    return {select(isLater, substitute(value, {{counter, previous}}), initial),
            select(entered, substitute(value, {{counter, lastCounter(loop)}}), initial)};
  }

  [[nodiscard]] std::optional<Form> summed(Expr carried, Expr initial) const {
    const Type type = carried->type;
    if (sizeOf(type) < 4)
      return std::nullopt;
    const Polynomial change = withoutChoices(iteration.changeOf(carried), loop);
    const std::optional<std::int64_t> slope = slopeOf(change, loop.target);
    if (change.isZero() || !slope || std::abs(*slope) > SteepestSlope / std::abs(loop.step) ||
        change.hasAtom([&](Expr atom) { return !isOfCounter(atom); }) ||
        !isTermOfAddress(carried, loop.body))
      return std::nullopt;
    const std::int64_t unit = type == Type::Pointer ? change.content() : 1;
    const Polynomial first =
        replaced(change, loop.target, polynomialOf(loop.value)).dividedBy(unit);
    const std::int64_t growth = *slope / unit * loop.step;
    const auto sumOf = [&](Expr iterations) {
      const Polynomial count = polynomialOf(iterations);
      const Polynomial twice = count * ((first * 2) + ((count - 1) * growth));
      return twice.content() % 2 == 0 ? twice.dividedBy(2).toExpr()
                                      : binary(Op::Divide, twice.toExpr(), constant(2));
    };
    const auto after = [&](Expr sum) {
      return type == Type::Pointer ? index(initial, sum, constant(unit))
                                   : binary(Op::Add, initial, convert(type, sum));
    };
    return Form{after(sumOf(iterationOf(loop))),
                after(select(entered, sumOf(tripBound(loop)), constant(0)))};
  }

  const Stmt &loop;
  Iteration iteration;
  Expr entered;
  Expr standIn = variable("", loop.target->type);
};

/// The integers and pointers that an iteration reads before a plain statement of it assigns them.
ExprSet carriedBy(const Stmt &loop) {
  ExprSet declared;
  ExprSet found;
  for (const Stmt &stmt : loop.body)
    if (stmt.kind == Kind::Declare)
      declared.insert(stmt.target);
    else if (stmt.kind == Kind::Assign && stmt.target->op == Op::Variable &&
             !isFloat(stmt.target->type) && !declared.contains(stmt.target))
      found.insert(stmt.target);
  if (found.empty() || !effectsOf(loop).left.empty())
    return {};
  const Liveness liveness(loop.body, {});
  std::erase_if(found, [&](Expr scalar) { return !liveness.atStart().contains(scalar); });
  return found;
}

Body solved(Stmt loop, const ExprSet &changing) {
  Body before;
  Body head;
  Body after;
  if (const ExprSet carried = loop.kind == Kind::For ? carriedBy(loop) : ExprSet();
      !carried.empty()) {
    const Solver solver(loop, changing);
    for (const Expr scalar : carried) {
      const Expr initial = variable("", scalar->type);
      if (const std::optional<Form> form = solver.solve(scalar, initial)) {
        before.push_back(assign(initial, scalar, loop.where));
        head.push_back(assign(scalar, form->atHead, loop.where));
        after.push_back(assign(scalar, form->atEnd, loop.where));
      }
    }
  }
  loop.body.insert(loop.body.begin(), head.begin(), head.end());
  before.push_back(std::move(loop));
  append(before, std::move(after));
  return before;
}

} // namespace

void findClosedForms(Body &body) {
  const ExprSet changing = effectsOf(body).assigned;
  forEachBody(body, [&](Body &list) {
    Body result;
    for (Stmt &stmt : list)
      append(result, solved(std::move(stmt), changing));
    list = std::move(result);
  });
}

} // namespace looplift::normalize
