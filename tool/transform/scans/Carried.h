// Gives a variable to each value that passes from one iteration to the next.
//   start[i + 1] = start[i] + n[i];      next = start_1 + n[i]; start[i + 1] = next; start_1 =
//   next; rank[i] = taken[c[i]]++;             rank[i] = taken_1++; if (is_last) taken[c[i]] =
//   taken_1;
#pragma once

#include "analysis/Accesses.h"
#include "transform/scans/Band.h"

namespace looplift::transform::scans {

/// The iteration treats `variable` as if it had its value from the one before.
struct Carried {
  /// Each class of iterations has a value of its own.
  struct Classes {
    /// The iteration sets it to the byte of its class's cell.
    ir::Expr key;
    /// The iteration needs to be told.
    ir::Expr isLast;
  };

  ir::Expr variable;
  /// What the first iteration finds. It may only be evaluated where the variable is read.
  ir::Expr entry;
  /// The array whose cells the variable stands for. No two iterations store to one of them.
  std::optional<ir::Array> array;
  std::optional<Classes> classes;
};

/// Whether the first access reads the cell that the second writes in the iteration before.
bool readsNeighbour(const analysis::Access &read, const analysis::Access &write,
                    const analysis::Variance &variance, const Band &band);

// Each changes the body of the nest, unless it gives nothing.

/// One that the nest leaves in a result is then taken once, at the end of each iteration.
std::optional<Carried> carryScalar(ir::Nest &nest, ir::Expr scalar, const Band &band);
/// For an array in which each iteration reads the cell of the one before.
std::optional<Carried> carryNeighbour(ir::Nest &nest, const ir::Array &array, const Band &band);
/// For an array of integers in which each iteration reads and writes one cell, or none.
std::optional<Carried> carryWithinClasses(ir::Nest &nest, const ir::Array &array, const Band &band);

} // namespace looplift::transform::scans
