// Variables and arrays that iterations only add to, so that they may do it in any order.
//   sum += a[i];                                a fold
//   if (a[i] > peak) { peak = a[i]; at = i; }   an extremum, with `at` as its companion
//   y[row[p]] += v[p];                          a scatter
// A running sum that the body reads, `s = s * 0.5 + x` or an int that truncates is none of these.
#pragma once

#include "analysis/Accesses.h"

#include <optional>

namespace looplift::analysis {

/// A variable that leaves a nest with a value made of all iterations.
struct Result {
  enum class Kind : std::uint8_t {
    Fold,     ///< `op` of what every iteration contributes.
    Extremum, ///< The value that wins by `op` in source order, which also decides ties.
    Last,     ///< Whatever was assigned last.
  };
  Kind kind;
  ir::Expr variable;
  /// For an Extremum, the comparison of a new value with the old that makes it win.
  ir::Op op = ir::Op::Add;
  /// An old value that is NaN loses to any, as in fmax.
  bool dropsNaN = false;
  /// For `v = v > x ? v : x`, which takes a NaN and starts again after it: the one branch that does
  /// so, and its x.
  const ir::Stmt *restart = nullptr;
  ir::Expr candidate;
  /// Assigned whenever an Extremum is.
  std::vector<ir::Expr> companions;
};

/// Rewrites `v = x > v ? x : v` and `v = fmax(v, x)` as branches, for those variables.
void spellOutExtrema(ir::Body &body, const ir::ExprSet &variables);
/// If every mention of the variable in the body belongs to one Fold or Extremum.
std::optional<Result> findReduction(const ir::Body &body, ir::Expr variable);
ir::Expr identityOf(const Result &fold);
/// Whether a `later` value replaces an `earlier` one.
ir::Expr wins(const Result &extremum, ir::Expr later, ir::Expr earlier);

/// For `cell = cell + x`, maybe computed in a wider type or with a minus: x. Otherwise null.
ir::Expr addendOf(const ir::Stmt &store);
/// Whether the nest does nothing to the array but add to its cells, always in the same types.
bool isOnlyAddedTo(const Accesses &accesses, const Array &array);

} // namespace looplift::analysis
