// Lets a nest use an earlier nest's sum without the host waiting for it.
//   for (i...) pq += p[i] * q[i];    alpha = rr / pq;    for (i...) x[i] += alpha * p[i];
// The second kernel reads the sum where the first left it, and works out `alpha` itself. That needs
// a value that steers nothing, since the launch code bounds subscripts before any kernel runs.
#include "ir/Intrinsic.h"
#include "transform/Pass.h"
#include "transform/Rewriting.h"

#include <algorithm>

namespace looplift::transform {
namespace {

using namespace ir;

/// Whether no integer and no condition depends on these variables.
bool steerNothing(const Body &body, ExprSet values) {
  for (std::size_t known = 0; known != values.size();) {
    known = values.size();
    forEachStmt(body, [&](const Stmt &stmt) {
      if (storageSetBy(stmt) && stmt.value && mentionsAny(stmt.value, values))
        values.insert(storageSetBy(stmt));
    });
  }
  bool steers = false;
  forEachStmt(body, [&](const Stmt &stmt) {
    // An extremum compares its value.
    steers = steers ||
             (stmt.reduction.kind == Reduction::Kind::Extremum && mentionsAny(stmt.value, values));
    for (const Expr operand : operandsOf(stmt))
      steers = steers || anyOf(operand, [&](Expr part) {
                 return !isFloat(part->type) && mentionsAny(part, values);
               });
  });
  return !steers;
}

/// Null if the variable is not made of sums by arithmetic that rounds as the host's does.
Expr onDevice(Expr late, const ExprSet &all, SiteIR &site) {
  const auto defined = std::ranges::find(site.after, late, &Definition::variable);
  if (defined != site.after.end()) {
    bool can = true;
    const Expr value = rewrite(defined->value, [&](Expr part) {
      can = can && part->op != Op::Load &&
            (part->op != Op::Call || factsOf(*calleeOf(part)).accuracy == Accuracy::Exact) &&
            (isFloat(part->type) || (part->op != Op::Divide && part->op != Op::Remainder));
      const Expr inner = all.contains(part) ? onDevice(part, all, site) : Expr();
      can = can && (inner || !all.contains(part));
      return inner;
    });
    return can ? value : Expr();
  }
  for (const NestPtr &nest : site.nests())
    for (const Stmt *result : resultsOf(*nest)) {
      const auto final = nest->finals.find(result->target);
      if (final == nest->finals.end() || final->second != late || !isFloat(late->type) ||
          result->reduction.kind != Reduction::Kind::Fold || result->reduction.op != Op::Add)
        continue;
      const Expr place =
          site.keptSums.try_emplace(late, variable(late->name + "_kept", Type::Pointer))
              .first->second;
      const Expr kept = call(Intrinsic::KeptSum, late->type, {place});
      return isOrderedSum(*result) ? kept : binary(Op::Add, nest->initial.at(result->target), kept);
    }
  return {};
}

ExprSet lateValuesIn(const Nest &nest, const ExprSet &late) {
  ExprSet used = late.empty() ? ExprSet() : effectsOf(nest.body).read;
  std::erase_if(used, [&](Expr read) { return !late.contains(read); });
  return used;
}

} // namespace

Outcome keepSums(SiteIR site, Context & /*context*/) {
  const ExprSet late = site.lateValues();
  return forEachNest(site, [&](const NestPtr &nest) {
    const ExprSet used = lateValuesIn(*nest, late);
    if (used.empty() || !steerNothing(nest->body, used))
      return unchanged(nest);
    ExprMap values;
    for (const Expr value : used) {
      values[value] = onDevice(value, late, site);
      if (!values[value])
        return unchanged(nest);
    }
    Nest changed = *nest;
    substitute(changed.body, values);
    return unchanged(share(std::move(changed)));
  });
}

Outcome refuseWaits(SiteIR site, Context & /*context*/) {
  const ExprSet late = site.lateValues();
  for (const NestPtr &nest : site.nests())
    if (!lateValuesIn(*nest, late).empty())
      return lateUseAt(nest->where());
  return site;
}

} // namespace looplift::transform
