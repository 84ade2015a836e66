#include "sites/FreshVectors.h"

#include "ir/site/Checks.h"
#include "ir/site/Guesses.h"

namespace looplift::sites {
namespace {

/// A site of several nests gets no second plan, and would have to undo them all.
bool isPlain(const ir::SiteIR &plan) {
  return isBoundedAhead(plan) && !mayLeaveEarly(plan) && !plan.fallsBackTo && !plan.isDoubtful &&
         !plan.hasWaves() && plan.scans.empty();
}

} // namespace

void refillFreshVectors(const SiteMaker &maker, const ir::Sequence &sequence, std::size_t at,
                        Site &single) {
  const ir::Statement &nest = sequence.statements[at];
  const bool runsOnce = single.depth == 0 && single.function->name == "main";
  if (nest.freshDeclarations == 0 || runsOnce || !isPlain(single.plan))
    return;
  const std::size_t first = at - nest.freshDeclarations;
  Attempt planned = maker.attempt(sequence, first, nest.freshDeclarations + 1);
  if (!planned.plan || !isPlain(*planned.plan))
    return;
  planned.loops = single.calledLoops;
  single = maker.siteFor(single.kind, nest, nest, std::move(planned), single.depth);
}

} // namespace looplift::sites
