#include "schedule/gpu/Results.h"

#include "analysis/Reductions.h"
#include "ir/Fold.h"
#include "ir/Intrinsic.h"

namespace looplift::gpu {
namespace {

using namespace ir;
using Member = Results::Member;

Expr isNaN(Expr value) { return call(Intrinsic::IsNaN, Type::Bool, {value}); }

/// `a op b` in the type of b, or in int if that is narrower, converted to the type of a.
Expr folded(Op op, Expr a, Expr b) {
  const bool promotes = sizeOf(b->type) < 4 && op != Op::And && op != Op::Or;
  const Type type = promotes ? Type::I32 : b->type;
  if (op == Op::Add && b->op == Op::Negate)
    return convert(a->type, binary(Op::Subtract, convert(type, a), b[0]));
  return convert(a->type, binary(op, convert(type, a), convert(type, b)));
}

/// Whether a `later` value replaces an `earlier` one, unless a NaN restarts the extremum.
Expr wins(const Reduction &extremum, Expr later, Expr earlier) {
  const Expr beats = binary(extremum.op, later, earlier);
  return extremum.nan == Reduction::NaN::Loses
             ? binary(Op::Or, beats, binary(Op::NotEqual, earlier, earlier))
             : beats;
}

Expr isUnset(Expr rank) { return binary(Op::Less, rank, constant(0)); }

/// Whether it cannot matter which of two equal values an extremum takes, as it can for zeros.
bool hasEqualTies(const Stmt &reduce, const Nest &nest) {
  const auto isMagnitude = [](Expr value) { return calleeOf(value) == Intrinsic::Fabs; };
  bool hasNoSign = isMagnitude(reduce.value);
  if (reduce.value->op == Op::Variable && !nest.initial.contains(reduce.value) &&
      effectsOf(nest.body).assigned.contains(reduce.value)) {
    hasNoSign = true;
    forEachStmt(nest.body, [&](const Stmt &stmt) {
      if (stmt.target == reduce.value && stmt.kind != Stmt::Kind::Declare)
        hasNoSign = hasNoSign && stmt.kind == Stmt::Kind::Assign && isMagnitude(stmt.value);
    });
  }
  return reduce.reduction.kind == Reduction::Kind::Extremum && reduce.body.empty() &&
         reduce.reduction.nan == Reduction::NaN::Compares &&
         (hasNoSign || isInteger(reduce.value->type));
}

} // namespace

Stmt asAssignment(const Stmt &fold) {
  return assign(fold.target, folded(fold.reduction.op, fold.target, fold.value), fold.where);
}

ResultsBuilder::ResultsBuilder(const Nest &nest, Expr rank, Expr count, SiteIR &site)
    : nest(nest), rank(rank), count(count), site(site) {
  for (const Stmt *reduce : resultsOf(nest))
    if (reduce->reduction.kind != Reduction::Kind::Fold)
      addChoice(*reduce);
    else if (!isOrderedSum(*reduce))
      addFold(*reduce);
}

Member ResultsBuilder::addMember(Expr own, Expr identity) {
  const auto another = [&](const char *part) { return variable(own->name + part, own->type); };
  return results.members.emplace_back(own, identity, another("_left"), another("_right"),
                                      another("_total"));
}

Expr ResultsBuilder::entryOf(const Member &member) const {
  const auto entry = nest.initial.find(member.own);
  return entry == nest.initial.end() ? member.total : entry->second;
}

void ResultsBuilder::addFold(const Stmt &fold) {
  const Op op = fold.reduction.op;
  const Member member = addMember(fold.target, analysis::identityOf(op, fold.target->type));
  results.merge.push_back(assign(member.own, folded(op, member.left, member.right)));
  const Expr final = nest.finals.at(fold.target);
  results.finals.push_back({final, folded(op, entryOf(member), member.total)});
  if (const auto kept = site.keptSums.find(final); kept != site.keptSums.end())
    results.kept[member.own] = kept->second;
}

void ResultsBuilder::addChoice(const Stmt &reduce) {
  std::vector<Member> chosen{addMember(reduce.target, zero(reduce.target->type))};
  ExprSet seen;
  for (const Stmt &companion : reduce.body)
    if (seen.insert(companion.target).second)
      chosen.push_back(addMember(companion.target, zero(companion.target->type)));
  const Member order = addMember(variable(reduce.target->name + "_rank", Type::I64), constant(-1));
  ranks[reduce.target] = order.own;

  Expr takesRight = binary(Op::Less, order.left, order.right);
  if (reduce.reduction.kind == Reduction::Kind::Extremum) {
    const Member &best = chosen[0];
    const auto replaces = [&](Expr later, Expr earlier, Expr earlierRank) {
      return binary(Op::Or, isUnset(earlierRank), wins(reduce.reduction, later, earlier));
    };
    takesRight = select(takesRight, replaces(best.right, best.left, order.left),
                        unary(Op::Not, replaces(best.left, best.right, order.right)));
    results.start.push_back(assign(best.own, nest.initial.at(best.own)));
  }
  const Expr choice = variable(reduce.target->name + "_from_right", Type::Bool);
  results.merge.push_back(assign(choice, takesRight));
  for (const Member &member : chosen)
    if (const auto final = nest.finals.find(member.own); final != nest.finals.end())
      results.finals.push_back(
          {final->second, select(isUnset(order.total), entryOf(member), member.total)});
  chosen.push_back(order);
  for (const Member &member : chosen)
    results.merge.push_back(assign(member.own, select(choice, member.right, member.left)));
  if (reduce.reduction.nan == Reduction::NaN::Restarts)
    addRestart(reduce);
}

void ResultsBuilder::addRestart(const Stmt &extremum) {
  const Expr target = extremum.target;
  const Member met = addMember(variable(target->name + "_nan", Type::Bool), boolean(false));
  results.merge.push_back(assign(met.own, binary(Op::Or, met.left, met.right)));
  metNaN[target] = met.own;

  const Array array{variable(target->name + "_candidates", Type::Pointer), {}, Space::Scratch};
  Layout &layout = site.arrays[array] = layoutOf(array, target->type);
  layout.written = true;
  layout.extents = {Interval::between(constant(0), count)};
  candidates[target] =
      load(target->type, cell({array, 0, {sizeOf(target->type), 1}}, {Polynomial::atom(rank), 0}));

  const Definition usual = results.finals.back();
  results.finals.pop_back();
  const Expr entry = nest.initial.at(target);
  results.restarts.push_back({array, count, extremum.reduction.op, entry, usual.variable,
                              usual.value, binary(Op::Or, met.total, isNaN(entry))});
}

Body ResultsBuilder::lower(const Stmt &reduce) const {
  const Expr target = reduce.target;
  if (reduce.reduction.kind == Reduction::Kind::Fold)
    return {asAssignment(reduce)};
  Body taking{assign(target, reduce.value, reduce.where)};
  if (const auto order = ranks.find(target); order != ranks.end())
    taking.push_back(assign(order->second, hasEqualTies(reduce, nest) ? constant(0) : rank));
  if (reduce.reduction.kind == Reduction::Kind::Last)
    return taking;

  append(taking, reduce.body);
  if (reduce.reduction.nan != Reduction::NaN::Restarts)
    return {branch(wins(reduce.reduction, reduce.value, target), std::move(taking))};
  const Expr met = metNaN.at(target);
  return {assign(candidates.at(target), reduce.value),
          assign(met, binary(Op::Or, met, isNaN(reduce.value))),
          branch(unary(Op::Not, binary(opposite(reduce.reduction.op), reduce.value, target)),
                 std::move(taking))};
}

} // namespace looplift::gpu
