#include "analysis/Ranges.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace looplift::analysis {
namespace {

using namespace ir;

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

Interval only(const Polynomial &number) { return Interval::only(number.toExpr()); }

Interval plusMultiple(const Interval &sum, const Interval &term, const Polynomial &factor) {
  return factor == -1 ? sum - term : sum + term * only(factor);
}

bool isSignedComparison(Expr test) { return isComparison(test->op) && isSigned(test[0]->type); }
Polynomial differenceIn(Expr test) { return polynomialOf(test[0]) - polynomialOf(test[1]); }

/// The x of a signed `x / 2` or `x >> 1`, or null.
Expr halvedBy(Expr atom) {
  const bool halves = (atom->op == Op::Divide && asInteger(atom[1]) == 2) ||
                      (atom->op == Op::ShiftRight && asInteger(atom[1]) == 1);
  return halves && isSigned(atom->type) && !mayShiftOut(atom) ? atom[0] : Expr();
}

/// `scale * (low + (high - low) / 2) + rest`
struct Midpoint {
  Expr low;
  Expr high;
  std::int64_t scale;
  Polynomial rest;
};

std::optional<Midpoint> findMidpoint(const Polynomial &value) {
  for (const auto &[monomial, scale] : value.terms()) {
    const Expr gap = monomial.size() == 1 ? halvedBy(monomial[0]) : Expr();
    if (!gap || gap->op != Op::Subtract)
      continue;
    const Polynomial low = polynomialOf(gap[1]);
    const Polynomial rest = value - Polynomial(monomial, scale) - (low * scale);
    if (rest.terms().size() < value.terms().size() - 1)
      return Midpoint{gap[1], gap[0], scale, rest};
  }
  return std::nullopt;
}

/// Values that it lies between. None if it is not known to.
std::vector<Expr> endsOf(Expr value) {
  if (value->op == Op::Select)
    return {value[1], value[2]};
  if (value->op == Op::Convert && isInteger(value[0]->type) &&
      holdsAllOf(value->type, value[0]->type))
    return {value[0]};
  if (const Expr sum = halvedBy(value); sum && sum->op == Op::Add)
    return sum->operands;
  if (const auto middle = findMidpoint(polynomialOf(value));
      middle && middle->scale == 1 && middle->rest.isZero())
    return {middle->low, middle->high};
  return {};
}

} // namespace

Ranges::Ranges(const Variance &variance, const Context &context, const VariableRanges &variables)
    : variance(&variance), variables(&variables), box(context.exact) {
  for (const Expr condition : context.conditions) {
    if (variance.varies(condition))
      box = learn(condition) && box;
    else
      fixed.push_back(condition);
  }
  const std::vector<Fact> tested = facts;
  for (const Stmt *loop : context.loops)
    addLoop(*loop);
  // A bound on one counter narrows its range, and is then spent.
  for (const Fact &fact : tested) {
    const Expr counter = variance.soleCounter(fact.value);
    const bool narrows = counter && std::abs(fact.value.coefficient({counter})) == 1;
    box = box && narrows && !fact.excludes &&
          std::ranges::any_of(context.loops, [&](const Stmt *loop) {
            return loop->target == counter && std::abs(loop->step) == 1;
          });
  }
  std::erase_if(facts, [&](const Fact &fact) {
    const Expr counter = variance.soleCounter(fact.value);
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
  const Bound swept =
      refined({Interval::sweep(start.range, limit.range, loop.step), low.below, high.above},
              Polynomial::atom(loop.target));
  counters.push_back(loop.target);
  counterBounds[loop.target] = swept;
  if (variance->isRectangular(loop))
    return;
  box = false;
  if (variance->isPure(loop.value) && variance->isPure(loop.limit)) {
    learn(withinLimit(loop, loop.target));
    learn(binary(loop.step > 0 ? Op::GreaterEqual : Op::LessEqual, loop.target, loop.value));
  }
}

Expr Ranges::mayOccur(const ExprSet &nonEmpty) const {
  std::vector<Interval> others;
  for (const Expr counter : counters)
    if (!nonEmpty.contains(counter))
      others.push_back(ofCounter(counter));
  Expr all = hasCells(others);
  for (const Expr condition : fixed)
    all = binary(Op::And, all, condition);
  return all;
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
    if (!variance->varies(floor)) {
      bound.range =
          fact.excludes ? bound.range.without(floor.toExpr()) : bound.range.atLeast(floor.toExpr());
      bound.below = bound.below || !fact.excludes;
    } else if (!variance->varies(ceiling)) {
      bound.range = fact.excludes ? bound.range.without(ceiling.toExpr())
                                  : bound.range.atMost(ceiling.toExpr());
      bound.above = bound.above || !fact.excludes;
    }
  }
  return bound;
}

Ranges::Bound Ranges::bound(Expr value) const { return bound(polynomialOf(value)); }

Ranges::Bound Ranges::bound(const Polynomial &value) const {
  auto multipliers = value.multipliersOf([&](Expr atom) { return variance->varies(atom); });
  const Polynomial rest = multipliers[{}];
  multipliers.erase(Monomial());
  if (multipliers.empty())
    return Bound::whole(only(rest));
  if (const auto middle = findMidpoint(value)) {
    const Bound low = bound(middle->low);
    const Bound high = bound(middle->high);
    if (const Bound others = bound(middle->rest);
        low.isWhole() && high.isWhole() && others.isWhole())
      return refined(
          Bound::whole((low.range.hull(high.range) * only(middle->scale)) + others.range), value);
  }
  // Facts are about subscripts, and the value may be in bytes.
  if (const std::int64_t scale = (value - rest.coefficient({})).content();
      scale > 1 && !facts.empty()) {
    const std::int64_t spare = rest.coefficient({}) % scale;
    Bound unit = bound((value - spare).dividedBy(scale));
    unit.range = unit.range * only(scale) + only(spare);
    return unit;
  }
  Bound sum = Bound::whole(only(0));
  for (const auto &[varying, multiplier] : multipliers) {
    Bound term = Bound::whole(only(1));
    for (const Expr atom : varying) {
      const Bound factor = refined(boundAtom(atom), Polynomial::atom(atom));
      term = {term.range * factor.range, term.below && factor.below, term.above && factor.above};
    }
    const bool keepsOrder = varying.size() == 1 && multiplier.asConstant().value_or(0) > 0;
    sum = {plusMultiple(sum.range, term.range, multiplier),
           sum.below && term.below && (keepsOrder || term.above),
           sum.above && term.above && (keepsOrder || term.below)};
  }
  sum.range = sum.range + only(rest);
  return value.terms().size() > 1 ? refined(sum, value) : sum;
}

Ranges::Bound Ranges::boundAtom(Expr atom) const {
  if (const auto counter = counterBounds.find(atom); counter != counterBounds.end())
    return counter->second;
  if (const auto variable = variables->find(atom); variable != variables->end())
    return Bound::whole(variable->second);
  if (atom->op == Op::Select) {
    const Bound a = assuming(atom[0]).bound(atom[1]);
    const Bound b = assuming(unary(Op::Not, atom[0])).bound(atom[2]);
    return {a.range.hull(b.range), a.below && b.below, a.above && b.above};
  }
  if (llvm::is_contained({Op::Min, Op::Max, Op::Remainder, Op::Divide, Op::ShiftRight}, atom->op))
    return boundOrdered(atom);
  if (atom->op == Op::BitAnd && (!variance->varies(atom[1]) || !variance->varies(atom[0])))
    return Bound::whole(bound(atom[variance->varies(atom[1]) ? 0 : 1]).range.asMask());
  if (atom->op == Op::Element && !atom[0]->operands.empty()) {
    const auto [low, high] =
        std::ranges::minmax(atom[0]->operands, {}, [](Expr value) { return value->integer; });
    return Bound::whole(Interval::between(constant(low->integer), constant(high->integer)));
  }
  return boundByType(atom);
}

Ranges::Bound Ranges::boundOrdered(Expr atom) const {
  // A U64 is read as signed, but here a negative one is a huge one.
  const bool signless = atom->type == Type::U64;
  const auto operand = [&](std::size_t at) {
    Bound value = bound(atom[at]);
    if (signless)
      return Bound{value.range.asUnsigned(), true, value.isWhole()};
    if (mayShiftOut(atom[at]))
      value.range = value.range.wrappedInto(Type::I32);
    return value;
  };
  const Bound a = operand(0);
  const Bound b = operand(1);
  const Interval value = Interval::apply(atom->op, a.range, b.range);
  const Interval range = signless ? value.asSigned() : value;
  switch (atom->op) {
  case Op::Min:
    return {range, a.below && b.below, a.above || b.above};
  case Op::Max:
    return {range, signless ? a.above && b.above : a.below || b.below, a.above && b.above};
  case Op::Remainder:
    return {range, b.isWhole(), b.isWhole()};
  default:
    return {range, a.isWhole(), a.isWhole()};
  }
}

Ranges::Bound Ranges::boundByType(Expr atom) const {
  if (sizeOf(atom->type) == 8)
    return {};
  bool expanded = false;
  const Polynomial unwrapped = polynomialOf(atom, [&](Expr part, const Polynomial &) {
    expanded = expanded || part == atom;
    return part == atom;
  });
  if (!expanded)
    return {Interval::ofType(atom->type), sizeOf(atom->type) == 1, sizeOf(atom->type) == 1};
  const Bound inner = bound(unwrapped);
  return {inner.range.wrappedInto(atom->type), inner.isWhole(), inner.isWhole()};
}

std::optional<Interval> Ranges::of(const Polynomial &value) const {
  const Bound found = bound(value);
  return found.isWhole() ? std::optional(found.range) : std::nullopt;
}

Expr Ranges::always(Expr condition) const {
  if (!variance->varies(condition))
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
  if (condition->op == Op::NotEqual) {
    const std::optional<Interval> range = of(differenceIn(condition));
    return range ? range->neverZero() : Expr();
  }
  Expr all = boolean(true);
  for (const Polynomial &value : nonNegative(condition->op, differenceIn(condition))) {
    const std::optional<Interval> range = of(value);
    if (!range)
      return {};
    all = binary(Op::And, all, range->neverNegative());
  }
  return all;
}

VariableRanges findVariableRanges(const Nest &nest, const Variance &variance) {
  std::map<Expr, std::vector<Expr>> values;
  forEachStmt(nest.body, [&](const Stmt &stmt) {
    if (stmt.kind == Stmt::Kind::Assign && stmt.target->op == Op::Variable &&
        isInteger(stmt.target->type) && sizeOf(stmt.target->type) >= 4)
      values[stmt.target].push_back(stmt.value);
  });
  for (auto &[variable, own] : values)
    if (const auto entry = nest.initial.find(variable); entry != nest.initial.end())
      own.push_back(entry->second);
  const VariableRanges none;
  const Ranges anywhere(variance, {}, none);
  const auto rangeOf = [&](Expr variable) -> std::optional<Interval> {
    Interval all = Interval::none();
    ExprSet seen;
    for (std::vector<Expr> pending{variable}; !pending.empty();) {
      const Expr value = pending.back();
      pending.pop_back();
      if (!seen.insert(value).second)
        continue;
      const auto own = values.find(value);
      if (const auto range =
              own == values.end() ? anywhere.of(polynomialOf(value)) : std::nullopt) {
        all = all.hull(*range);
        continue;
      }
      const std::vector<Expr> ends = own != values.end() ? own->second : endsOf(value);
      if (ends.empty())
        return std::nullopt;
      llvm::append_range(pending, ends);
    }
    return all;
  };
  VariableRanges found;
  for (const auto &[variable, own] : values)
    if (const std::optional<Interval> range = rangeOf(variable))
      found.emplace(variable, *range);
  return found;
}

} // namespace looplift::analysis
