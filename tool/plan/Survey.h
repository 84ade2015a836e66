// The slice of a nest that computes its subscripts, to be run on the host before a launch.
//   for (e = start[r]; e < start[r + 1]; e++) sum += val[e] * x[col[e]];
// keeps its loops and the loads of `start` and `col`, and notes the cells of `val` and `x`. The
// runtime keeps the answer until one of those arrays changes. A slice cannot use what the site
// itself writes.
#pragma once

#include "plan/Footprints.h"

namespace looplift::plan {

struct Survey {
  /// Widens slots, as `slot = hull(slot, value)`, and notes cells, as `marker = visit(rows, byte)`.
  ir::Body body;
  std::map<ir::Expr, const analysis::Access *> visits;
  /// Slots of its own, and the boxes that they make.
  std::vector<analysis::Interval> slots;
  std::vector<CellBox> touches;
  /// The arrays whose values it reads.
  std::set<analysis::Array> steering;
  /// False if it only improves on boxes, and runs only once those have proved too coarse.
  bool required = false;
  /// Whether it stands in for the coarse touches.
  bool replacesCoarse = false;
};

/// The body is empty if there is nothing to find out. `written` are all the site's written arrays.
ir::OrRefusal<Survey> planSurvey(const Piece &piece, const Footprint &footprint,
                                 const std::set<analysis::Array> &written);

} // namespace looplift::plan
