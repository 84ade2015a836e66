#include "analysis/Ranges.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace looplift::analysis {
namespace {

using namespace ir;

Expr between(std::int64_t first, std::int64_t last) {
  return rangeCall("Range", {constant(first), constant(last)});
}

/// Polynomials of which none is negative exactly when the comparison holds.
std::vector<Polynomial> nonNegative(Op op, const Polynomial &difference) {
  switch (op) {
  case Op::Less:
    return {difference * -1 - 1};
  case Op::LessEqual:
    return {difference * -1};
  case Op::Greater:
    return {difference - 1};
  case Op::GreaterEqual:
    return {difference};
  default:
    return {difference, difference * -1};
  }
}

bool isSignedComparison(Expr test) { return isComparison(test->op) && isSigned(test[0]->type); }
Polynomial differenceIn(Expr test) { return polynomialOf(test[0]) - polynomialOf(test[1]); }

} // namespace

Expr rangeCall(std::string function, std::vector<Expr> arguments) {
  return call(std::move(function), Type::I64, std::move(arguments));
}

Ranges::Ranges(const Accesses &accesses, const Context &context)
    : accesses(&accesses), box(context.exact) {
  for (const Expr condition : context.conditions) {
    if (accesses.varies(condition))
      box = learn(condition) && box;
    else
      fixed.push_back(condition);
  }
  const std::vector<Fact> tested = facts;
  for (const Stmt *loop : context.loops)
    addLoop(*loop);
  // A bound on one counter narrows its range, and is then spent.
  for (const Fact &fact : tested) {
    const Expr counter = accesses.soleCounter(fact.value);
    const bool narrows = counter && std::abs(fact.value.coefficient({counter})) == 1;
    box = box && narrows && !fact.excludes &&
          std::ranges::any_of(context.loops, [&](const Stmt *loop) {
            return loop->target == counter && std::abs(loop->step) == 1;
          });
  }
  std::erase_if(facts, [&](const Fact &fact) {
    const Expr counter = accesses.soleCounter(fact.value);
    return counter && std::abs(fact.value.coefficient({counter})) == 1;
  });
}

bool Ranges::learn(Expr condition) {
  if (condition->op == Op::And) {
    const bool first = learn(condition[0]);
    return learn(condition[1]) && first;
  }
  if (!isSignedComparison(condition))
    return false;
  if (condition->op == Op::NotEqual)
    facts.push_back({differenceIn(condition), true});
  else
    for (Polynomial &value : nonNegative(condition->op, differenceIn(condition)))
      facts.push_back({std::move(value)});
  return true;
}

void Ranges::addLoop(const Stmt &loop) {
  const Bound start = bound(loop.value);
  const Bound limit = bound(loop.limit);
  const Bound &low = loop.step > 0 ? start : limit;
  const Bound &high = loop.step > 0 ? limit : start;
  const Bound swept = refined(
      {rangeCall("sweep", {start.range, limit.range, constant(loop.step)}), low.below, high.above},
      Polynomial::atom(loop.target));
  const Expr name = variable(loop.target->name, Type::I64);
  ranges.emplace_back(name, swept.range);
  counterBounds[loop.target] = {name, swept.below, swept.above};
  if (accesses->isRectangular(loop))
    return;
  box = false;
  if (accesses->isPure(loop.value) && accesses->isPure(loop.limit)) {
    learn(withinLimit(loop, loop.target));
    learn(binary(loop.step > 0 ? Op::GreaterEqual : Op::LessEqual, loop.target, loop.value));
  }
}

Ranges Ranges::assuming(Expr condition) const {
  Ranges narrowed = *this;
  narrowed.learn(condition);
  return narrowed;
}

Ranges::Bound Ranges::refined(Bound bound, const Polynomial &value) const {
  for (const Fact &fact : facts) {
    const Polynomial floor = value - fact.value;
    const Polynomial ceiling = value + fact.value;
    if (!accesses->varies(floor)) {
      bound.range = rangeCall(fact.excludes ? "without" : "atLeast", {bound.range, floor.toExpr()});
      bound.below = bound.below || !fact.excludes;
    } else if (!accesses->varies(ceiling)) {
      bound.range =
          rangeCall(fact.excludes ? "without" : "atMost", {bound.range, ceiling.toExpr()});
      bound.above = bound.above || !fact.excludes;
    }
  }
  return bound;
}

Ranges::Bound Ranges::bound(Expr value) const { return bound(polynomialOf(value)); }

Ranges::Bound Ranges::bound(const Polynomial &value) const {
  auto multipliers = value.multipliersOf([&](Expr atom) { return accesses->varies(atom); });
  const Polynomial rest = multipliers[{}];
  multipliers.erase(Monomial());
  if (multipliers.empty())
    return {rest.toExpr()};
  // Facts are about subscripts, and the value may be in bytes.
  if (const std::int64_t scale = (value - rest.coefficient({})).content();
      scale > 1 && !facts.empty()) {
    const std::int64_t spare = rest.coefficient({}) % scale;
    Bound unit = bound((value - spare).dividedBy(scale));
    unit.range =
        binary(Op::Add, binary(Op::Multiply, unit.range, constant(scale)), constant(spare));
    return unit;
  }
  Bound sum{constant(0)};
  for (const auto &[varying, multiplier] : multipliers) {
    Bound term{constant(1)};
    for (const Expr atom : varying) {
      const Bound factor = refined(boundAtom(atom), Polynomial::atom(atom));
      term = {binary(Op::Multiply, term.range, factor.range), term.below && factor.below,
              term.above && factor.above};
    }
    const bool keepsOrder = varying.size() == 1 && multiplier.asConstant().value_or(0) > 0;
    sum = {binary(Op::Add, sum.range, binary(Op::Multiply, term.range, multiplier.toExpr())),
           sum.below && term.below && (keepsOrder || term.above),
           sum.above && term.above && (keepsOrder || term.below)};
  }
  sum.range = binary(Op::Add, sum.range, rest.toExpr());
  return value.terms().size() > 1 ? refined(sum, value) : sum;
}

Ranges::Bound Ranges::boundAtom(Expr atom) const {
  if (const auto counter = counterBounds.find(atom); counter != counterBounds.end())
    return counter->second;
  if (atom->op == Op::Select) {
    const Bound a = assuming(atom[0]).bound(atom[1]);
    const Bound b = assuming(unary(Op::Not, atom[0])).bound(atom[2]);
    return {rangeCall("hull", {a.range, b.range}), a.below && b.below, a.above && b.above};
  }
  if (llvm::is_contained({Op::Min, Op::Max, Op::Remainder, Op::Divide, Op::ShiftRight}, atom->op))
    return boundOrdered(atom);
  if (atom->op == Op::BitAnd && (!accesses->varies(atom[1]) || !accesses->varies(atom[0])))
    return {rangeCall("masked", {bound(atom[accesses->varies(atom[1]) ? 0 : 1]).range})};
  if (atom->op == Op::Element && !atom[0]->operands.empty()) {
    const auto [low, high] =
        std::ranges::minmax(atom[0]->operands, {}, [](Expr value) { return value->integer; });
    return {between(low->integer, high->integer)};
  }
  return boundByType(atom);
}

Ranges::Bound Ranges::boundOrdered(Expr atom) const {
  // A U64 is read as signed, but here a negative one is a huge one.
  const auto operand = [&](std::size_t at) {
    const Bound value = bound(atom[at]);
    return atom->type == Type::U64
               ? Bound{rangeCall("asUnsigned", {value.range}), true, value.isWhole()}
               : value;
  };
  const Bound a = operand(0);
  const Bound b = operand(1);
  const auto range = [&](const char *function) { return rangeCall(function, {a.range, b.range}); };
  switch (atom->op) {
  case Op::Min:
    return {range("least"), a.below && b.below, a.above || b.above};
  case Op::Max:
    return {range("greatest"), a.below || b.below, a.above && b.above};
  case Op::Remainder:
    return {range("remainderOf"), b.isWhole(), b.isWhole()};
  default:
    return {range(atom->op == Op::Divide ? "quotientOf" : "shiftedRight"), a.isWhole(),
            a.isWhole()};
  }
}

Ranges::Bound Ranges::boundByType(Expr atom) const {
  if (atom->type == Type::Bool)
    return {between(0, 1)};
  if (sizeOf(atom->type) == 8)
    return {rangeCall("anything", {}), false, false};
  const std::int64_t count = std::int64_t{1} << (8 * sizeOf(atom->type));
  const Expr whole =
      isSigned(atom->type) ? between(-count / 2, count / 2 - 1) : between(0, count - 1);
  bool expanded = false;
  const Polynomial unwrapped = polynomialOf(atom, [&](Expr part, const Polynomial &) {
    expanded = expanded || part == atom;
    return part == atom;
  });
  if (!expanded)
    return {whole, sizeOf(atom->type) == 1, sizeOf(atom->type) == 1};
  const Bound inner = bound(unwrapped);
  return {rangeCall("wrappedInto", {inner.range, whole}), inner.isWhole(), inner.isWhole()};
}

Expr Ranges::of(const Polynomial &value) const {
  const Bound found = bound(value);
  return found.isWhole() ? found.range : Expr();
}

Expr Ranges::always(Expr condition) const {
  if (!accesses->varies(condition))
    return condition;
  if (condition->op == Op::And) {
    const Expr first = always(condition[0]);
    const Expr second = always(condition[1]);
    return first && second ? binary(Op::And, first, second) : Expr();
  }
  if (condition->op == Op::Or) {
    const Expr first = always(condition[0]);
    const Expr second = assuming(unary(Op::Not, condition[0])).always(condition[1]);
    return first && second ? binary(Op::Or, first, second) : Expr();
  }
  if (!isSignedComparison(condition))
    return {};
  const auto test = [&](const char *function, const Polynomial &value) {
    const Expr range = of(value);
    return range ? call(function, Type::Bool, {range}) : Expr();
  };
  if (condition->op == Op::NotEqual)
    return test("neverZero", differenceIn(condition));
  Expr all = boolean(true);
  for (const Polynomial &value : nonNegative(condition->op, differenceIn(condition))) {
    const Expr holds = test("neverNegative", value);
    if (!holds)
      return {};
    all = binary(Op::And, all, holds);
  }
  return all;
}

} // namespace looplift::analysis
