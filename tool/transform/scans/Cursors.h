// What follows from a running sum that only ever moves one way, for the cells that it picks.
//   if (keep[i]) out[n++] = x[i];
// Each iteration has a stretch of `out` to itself, and all lie within as many cells as there are
// iterations.
#pragma once

#include "ir/site/SiteIR.h"
#include "transform/scans/Carried.h"

namespace looplift::transform::scans {

struct Stretches {
  /// The written arrays in which no two iterations meet at the cursor.
  std::set<ir::Array> apart;
  /// Of those, the ones that are also used at the loop's counter, ahead of the cursor, with those
  /// cells. No iteration finds there what an earlier one has stored at the cursor.
  std::map<ir::Array, ir::ExprSet> ahead;
  ir::Premises premises;
};

/// Clamps the cursor in subscripts, so that they have bounds, where that cannot take in another
/// object. Cells ahead of it are loaded by statements of their own.
Stretches followCursor(ir::Nest &nest, const Carried &cursor, const Band &band,
                       const ir::SiteIR &site);

} // namespace looplift::transform::scans
