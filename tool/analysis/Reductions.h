// Variables and arrays that iterations only add to, so that they may do it in any order.
//   sum += a[i];                                a fold
//   if (a[i] > peak) { peak = a[i]; at = i; }   an extremum, with `at` as its companion
//   y[row[p]] += v[p];                          a scatter
// A running sum that the body reads, `s = s * 0.5 + x` or an int that truncates is none of these.
#pragma once

#include "analysis/Accesses.h"

namespace looplift::analysis {

/// Rewrites `v = x > v ? x : v`, `v = fmax(v, x)` and `v = c ? v + x : v - y` as branches, for
/// those variables.
void spellOutExtrema(ir::Body &body, const ir::ExprSet &variables);

/// The Reduces that do what the statement does to the variable. None if it is no such update.
ir::Body asReduces(const ir::Stmt &stmt, ir::Expr variable);

/// One of the Reduces, if every use of the variable in the body belongs to one Fold or Extremum.
/// Taking its last value is no use.
std::optional<ir::Stmt> findReduction(const ir::Body &body, ir::Expr variable);

/// Of a Fold.
ir::Expr identityOf(ir::Op op, ir::Type type);

/// For `cell = cell + x`, maybe computed in a wider type or with a minus: x. Otherwise null.
ir::Expr addendOf(const ir::Stmt &store);

/// Whether the nest stores to the array only by adding to its cells, always in the same types, and
/// has no other use for those. Members of structs count each for itself.
bool isOnlyAddedTo(const Accesses &accesses, const ir::Array &array);

} // namespace looplift::analysis
