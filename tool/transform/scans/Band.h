// The loops round a nest's iteration, which a scan takes as one row of cells.
//   for (i = 0; i < n; i++) for (j = 1; j < m; j++) ...      cell i * (m - 1) + j - 1
#pragma once

#include "ir/site/Nest.h"

namespace looplift::transform::scans {

struct Band {
  /// The outermost loops of the nest. They must be rectangular, and outlive it.
  Band(ir::Loops loops, ir::Expr guard);

  /// In the nest's body, or in a copy with the same loops.
  [[nodiscard]] ir::Body &iterationIn(ir::Body &nest) const;
  [[nodiscard]] const ir::Body &iterationIn(const ir::Body &nest) const;
  /// The Load of an iteration's cell in a new scratch array.
  [[nodiscard]] ir::Expr newCell(std::string name, ir::Type type) const;

  ir::Loops loops;
  /// How many iterations come before the present one.
  ir::Polynomial rank;
  /// On the host: how many there are.
  ir::Expr count;
};

/// The cell of that rank, in the array of a Band::newCell().
ir::Expr cellAt(ir::Expr other, const ir::Polynomial &rank);

} // namespace looplift::transform::scans
