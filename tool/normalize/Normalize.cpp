#include "normalize/Normalize.h"

#include "normalize/Passes.h"

namespace looplift::normalize {
namespace {

/// Each round may uncover one more level of counted loops. Stopping early is safe.
constexpr int MostRounds = 12;

void simplify(ir::Region &region, const ir::ExprSet &live) {
  ir::Body &body = region.body;
  restructure(body);
  propagate(body);
  foldDistances(body);
  noteOmittedLoads(region, [&] {
    dropUnreadTotals(region);
    removeDeadCode(body, live);
  });
  inlineTemporaries(body, live);
}

void settle(ir::Region &region, const ir::ExprSet &live) {
  ir::Body &body = region.body;
  simplify(region, live);
  for (int round = 0; round < MostRounds; ++round) {
    const ir::Body before = body;
    splitArrays(body);
    findClosedForms(body);
    solveDoublings(body);
    countLoops(body);
    unrollShortLoops(body);
    accumulateInPlace(body);
    simplify(region, live);
    joinEqualArms(body);
    rerollLoops(body);
    noteOmittedLoads(region, [&] { sinkFinalValues(body); });
    if (body == before)
      break;
  }
}

} // namespace

bool mayFault(ir::Expr expr) {
  return ir::anyOf(expr, [](ir::Expr part) {
    return part->op == ir::Op::Load || part->op == ir::Op::Element || part->op == ir::Op::Divide ||
           part->op == ir::Op::Remainder;
  });
}

void normalize(ir::Region &region) {
  const ir::ExprSet live = ir::liveInputs(region);
  settle(region, live);
  if (anchorPointers(region.body)) {
    settle(region, live);
    dropAnchors(region.body);
    settle(region, live);
  }
  if (offsetPointers(region.body, live))
    settle(region, live);
  straightenBands(region.body);
  shareEqualSizes(region.body);
  dropAddressTests(region.body);
}

} // namespace looplift::normalize
