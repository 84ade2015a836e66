// Makes a Reduce of each way in which a nest leaves a value in a scalar.
//   sum += a[i];                           reduce sum += a[i] in order
//   if (a[i] > m) { m = a[i]; at = i; }    reduce m = a[i] if it is > { reduce at = last i }
//   t = a[i]; b[i] = t * t;                t = a[i]; reduce t_1 = last t; b[i] = t * t
// All other variables are then each thread's own.
#include "analysis/Reductions.h"
#include "transform/Pass.h"
#include "transform/Rewriting.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace looplift::transform {
namespace {

using namespace ir;

bool keepsOrder(const Stmt &reduce, const SiteIR &site, Arithmetic arithmetic) {
  return reduce.reduction.kind == Reduction::Kind::Fold && isFloat(reduce.target->type) &&
         (site.anyOrder.contains(reduce.target) ? arithmetic == Arithmetic::Exact
                                                : arithmetic != Arithmetic::Fast);
}

/// Not so for `float s = s + 0.5 * a + 0.5 * b`, which stays a `double` between its additions.
bool roundsEachAddition(Expr value, Expr variable) {
  if (value == variable)
    return true;
  const Expr sum = value->op == Op::Convert ? value[0] : value;
  if (sum->op != Op::Add && sum->op != Op::Subtract)
    return false;
  Expr before = sum[mentions(sum[0], variable) ? 0 : 1];
  if (before->type != variable->type && before->op == Op::Convert)
    before = before[0];
  return before->type == variable->type && roundsEachAddition(before, variable);
}

/// As in `while (j >= 0) { ...; j = next[j]; }`: only integers decide how long it runs, and it
/// loads some. An inspector can then count its iterations, for much less than they cost.
bool followsList(const Stmt &loop) {
  const auto isReal = [](Expr part) { return isFloat(part->type); };
  ExprSet steering;
  bool loads = false;
  bool usesReals = false;
  for (std::size_t known = -1; known != steering.size();) {
    known = steering.size();
    forEachStmt(loop.body, [&](const Stmt &stmt) {
      const Effects effects = effectsOf(stmt);
      if (effects.left.empty() &&
          llvm::none_of(effects.assigned, [&](Expr set) { return steering.contains(set); }))
        return;
      for (const Expr operand : operandsOf(stmt)) {
        addStorage(operand, steering);
        loads = loads || hasLoad(operand);
        usesReals = usesReals || anyOf(operand, isReal);
      }
    });
  }
  return loads && !usesReals;
}

/// The limit of a loop that may be left says little of its length, as in a series that converges.
bool isOpenEnded(const Stmt &stmt) {
  constexpr std::int64_t fewTrips = 256;
  return (stmt.kind == Stmt::Kind::Loop && !followsList(stmt)) ||
         (stmt.kind == Stmt::Kind::For && !effectsOf(stmt.body).left.empty() &&
          asInteger(tripCount(stmt)).value_or(INT64_MAX) > fewTrips);
}

/// Whether each term has a rank that can be known before the others, and is added by itself.
bool canBeRanked(const Body &body, Expr variable, bool isCounted = true) {
  return std::ranges::all_of(body, [&](const Stmt &stmt) {
    if (stmt.kind == Stmt::Kind::Assign && stmt.target == variable)
      return isCounted && roundsEachAddition(stmt.value, variable);
    return canBeRanked(stmt.body, variable, isCounted && !isOpenEnded(stmt)) &&
           canBeRanked(stmt.otherwise, variable, isCounted);
  });
}

/// The variables of folds and extrema, and whether each is an ordered sum.
std::map<Expr, bool> findReductions(const Nest &nest, const ExprSet &finals, const SiteIR &site,
                                    Arithmetic arithmetic) {
  std::map<Expr, bool> found;
  for (const auto &[variable, entry] : nest.initial) {
    const std::optional<Stmt> reduce = analysis::findReduction(nest.body, variable);
    // The place of a maximum needs the maximum, though nothing may read that afterwards.
    if (!reduce || (!finals.contains(variable) && reduce->body.empty()))
      continue;
    const bool isOrdered = keepsOrder(*reduce, site, arithmetic);
    if (!isOrdered || (reduce->reduction.op == Op::Add && canBeRanked(nest.body, variable)))
      found[variable] = isOrdered;
  }
  return found;
}

/// Follows each assignment to the variable by a Reduce into a new one, which takes its final value.
void takeLastValue(Nest &nest, Expr own, SiteIR &site) {
  const Expr last = variable(own->name, own->type);
  bool isAssigned = false;
  nest.body = expanded(nest.body, [&](const Stmt &, Stmt stmt) {
    const bool assigns = stmt.kind == Stmt::Kind::Assign && stmt.target == own;
    isAssigned = isAssigned || assigns;
    return assigns ? Body{stmt, reduce(last, {}, own, stmt.where)} : Body{std::move(stmt)};
  });
  const Expr final = nest.finals.extract(own).mapped();
  const auto entry = nest.initial.find(own);
  if (!isAssigned) {
    site.before.push_back({final, entry == nest.initial.end() ? zero(own->type) : entry->second});
    return;
  }
  nest.finals[last] = final;
  if (entry != nest.initial.end())
    nest.initial[last] = entry->second;
}

} // namespace

Outcome reduceScalars(SiteIR site, Context &context) {
  return forEachNest(site, [&](const NestPtr &original) {
    if (original->finals.empty())
      return unchanged(original);
    Nest nest = *original;
    const auto keys = llvm::make_first_range(nest.finals);
    const ExprSet finals(keys.begin(), keys.end());
    // One thread can simply do as the program does.
    if (hasLoop(nest.body)) {
      analysis::spellOutExtrema(nest.body, finals);
      for (const auto &[variable, isOrdered] :
           findReductions(nest, finals, site, context.options.arithmetic))
        nest.body = expanded(nest.body, [&](const Stmt &, Stmt stmt) {
          Body reduces = analysis::asReduces(stmt, variable);
          for (Stmt &reduce : reduces)
            reduce.reduction.order = isOrdered ? Reduction::Order::Source : reduce.reduction.order;
          return reduces.empty() ? Body{std::move(stmt)} : reduces;
        });
    }
    const ExprSet reduced = effectsOf(nest.body).reduced;
    for (const Expr variable : finals)
      if (!reduced.contains(variable))
        takeLastValue(nest, variable, site);
    return unchanged(share(std::move(nest)));
  });
}

} // namespace looplift::transform
