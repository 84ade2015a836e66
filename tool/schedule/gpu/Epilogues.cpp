// Saves the launch of a few statements that follow a stencil.
//   for (i...) for (j...) ez[i][j] += ...;    ez[x][y] += pulse;    trace[n] = ez[p][q];
// The thread that ends last in the stencil's tiled kernel runs them. No other kind of kernel can,
// as its `__restrict__` parameters let the compiler move a store past that point.
#include "analysis/Work.h"
#include "ir/site/Checks.h"
#include "transform/Pass.h"

#include <algorithm>

namespace looplift::gpu {
namespace {

using namespace ir;
using transform::Context;
using transform::Outcome;

/// More would take registers from the stencil.
constexpr int MostOperations = 200;

bool canBeEpilogue(const Launch &launch) {
  const Box &box = launch.boxes[0];
  return launch.boxes.size() == 1 && !launch.hasResults() && !hasChecks(launch) &&
         std::ranges::none_of(box.nests, [](const NestPtr &nest) { return hasLoop(nest->body); }) &&
         analysis::operationsIn(box.code) <= MostOperations;
}

} // namespace

Outcome addEpilogues(SiteIR site, Context & /*context*/) {
  for (std::size_t at = 1; at < site.launches.size(); ++at) {
    Launch &launch = site.launches[at - 1];
    // The runtime may replace a copy by other work.
    if (launch.hints.copy || !canBeEpilogue(site.launches[at]))
      continue;
    for (Variant &variant : launch.variants)
      if (auto *tiles = std::get_if<CellTiles>(&variant))
        tiles->hasEpilogue = true;
  }
  return site;
}

} // namespace looplift::gpu
