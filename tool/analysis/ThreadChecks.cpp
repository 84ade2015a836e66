#include "analysis/ThreadChecks.h"

#include "analysis/IndexLists.h"

namespace looplift::analysis {

using namespace ir;

bool isRequire(const Obligation &obligation) {
  return obligation.stmt->kind == Stmt::Kind::Require &&
         obligation.stmt->value == obligation.condition;
}

Requires findThreadChecks(const Accesses &accesses, const SiteIR &site, bool hasOtherEffects) {
  Requires found;
  if (llvm::none_of(accesses.obligations, isRequire))
    return found;
  const ExprSet changing = findChangingLoads(accesses, site);
  const auto isComputed = [&](Expr part) {
    return (isFloat(part->type) && part->op != Op::Constant) || changing.contains(part) ||
           (part->op == Op::Load && !hasOtherEffects) ||
           (part->op == Op::Variable && !accesses.isPure(part));
  };
  for (const Obligation &each : llvm::make_filter_range(accesses.obligations, isRequire))
    if (each.stmt->limit || (each.condition == boolean(false) && !each.context.exact) ||
        (!each.provable && anyOf(each.condition, isComputed)))
      found.insert(each.stmt);
  return found;
}

bool suitInspector(const std::vector<Probe> &probes, bool isNeeded, const Nest &nest,
                   const Accesses &accesses, const SiteIR &site) {
  const OrRefusal<Inspection> planned = planInspector(nest, accesses, probes, site);
  const auto *inspection = std::get_if<Inspection>(&planned);
  return inspection && llvm::all_of(inspection->inspector->steering, [&](const Array &array) {
           const std::optional<Type> cell = site.arrays.at(array).cell;
           return isNeeded && !(cell && isFloat(*cell));
         });
}

} // namespace looplift::analysis
