// Makes Reduces of the additions to an array whose cells several iterations add to.
//   for (p...) density[cell[p]] += weight[p];
// Integers are added atomically. Floating-point addends are kept, and added in source order.
#include "analysis/Reductions.h"
#include "transform/Pass.h"
#include "transform/Rewriting.h"

namespace looplift::transform {

using namespace ir;

Outcome scatter(SiteIR site, Context &context) {
  return forEachNest(site, [&](const NestPtr &nest) {
    const auto *mapping = std::get_if<analysis::Mapping>(&context.analyses.mapping(nest, site));
    if (!mapping || mapping->scattered.empty())
      return unchanged(nest);
    return unchanged(share(rewritten(*nest, [&](const Stmt &original, Stmt &stmt) {
      if (!isStore(original) || !mapping->scattered.contains(arrayOf(original.target)))
        return;
      const Reduction::Order order =
          analysis::orderOfAdditions(original, context.options.arithmetic);
      stmt = reduce(original.target, {Reduction::Kind::Fold, Op::Add, order},
                    analysis::addendOf(original), original.where);
    })));
  });
}

} // namespace looplift::transform
