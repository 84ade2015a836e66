#include "transform/Capacities.h"

#include "analysis/Additions.h"
#include "ir/site/Checks.h"
#include "transform/Pass.h"
#include "transform/Rewriting.h"

namespace looplift::transform {

using namespace ir;

namespace {

NestPtr withAdditionsCounted(const Nest &nest, SiteIR &site) {
  const Capacity capacity = addCapacity(site, "additions");
  const Expr count = variable("additions", Type::I64);
  const Stmt *thread = parallelLoopsOf(nest).back();
  Nest counting = nest;
  counting.body = expanded(nest.body, [&](const Stmt &original, Stmt stmt) {
    if (&original == thread)
      stmt.body.insert(stmt.body.begin(), assign(count, constant(0), stmt.where));
    if (!isOrderedAddition(stmt))
      return Body{std::move(stmt)};
    stmt.limit = capacity.size;
    return Body{assign(count, binary(Op::Add, count, constant(1)), original.where),
                capacity.require(count, original.where), std::move(stmt)};
  });
  return share(std::move(counting));
}

} // namespace

Stmt Capacity::require(Expr count, const Location &where) const {
  return threadCheck(binary(Op::LessEqual, count, size), mark, where);
}

Capacity addCapacity(SiteIR &site, const std::string &name) {
  const int mark = markOfCapacity(site.capacities.size());
  return {site.capacities.emplace_back(variable(name + "_room", Type::I64)), mark};
}

// An inspector would have to fetch the lists of such a nest in every step.
Outcome learnCapacities(SiteIR site, Context &context) {
  return forEachNest(site, [&](const NestPtr &nest) {
    if (analysis::countsAdditions(*nest, context.analyses.accesses(nest)))
      return unchanged(withAdditionsCounted(*nest, site));
    if (nest->owners.counters.empty())
      return unchanged(nest);
    return unchanged(share(rewritten(*nest, [&](const Stmt &loop, Stmt &copy) {
      if (!loop.isParallel() || context.analyses.accesses(nest).isPure(tripBound(loop)))
        return;
      const Capacity capacity = addCapacity(site, loop.target->name);
      copy.schedule.mostTrips = capacity.size;
      copy.body.insert(copy.body.begin(), capacity.require(tripBound(loop), loop.where));
    })));
  });
}

} // namespace looplift::transform
