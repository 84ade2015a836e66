// The values that the user's compiler may find for an expression, and so compute with itself.
//   x = fmin(...); if (x > 0.7) x = 0.7; y[i] = tanh(x);      0.7, on one path
//   for (k = 0; k < 3; k++) s += exp(-k * h) * a[i + k];      three, if it unrolls and knows h
//   y[i] = x[i] * (x[i] > 0);                                 0 and 1, for the factor
// It follows branches, tests for equality, short loops and the first iteration of others. Through
// memory it follows only a store and a later load that are written alike.
#pragma once

#include "ir/site/SiteIR.h"

namespace looplift::analysis {

class Foreseen {
public:
  /// `code` is a nest's body, or empty for the site's own definitions.
  Foreseen(const ir::SiteIR &site, const ir::Body &code, const ir::ExprMap &initial);

  /// Each is in terms of constants and the site's Scalar inputs, which the compiler may or may not
  /// know. Nothing if there are too many to list.
  std::optional<ir::ExprSet> valuesOf(ir::Expr expr);

private:
  using Values = std::optional<ir::ExprSet>;

  void noteEqualities(ir::Expr expr);
  void noteStores(const ir::Body &code);
  /// As `valuesOf`, but with the counters left in, so that all uses of one get the same value.
  Values openValuesOf(ir::Expr expr);
  Values derive(ir::Expr expr);
  Values unite(const std::vector<ir::Expr> &alternatives);
  Values combine(ir::Expr operation);

  ir::ExprSet inputs;
  /// What is assigned to each variable and local array.
  std::map<ir::Expr, std::vector<ir::Expr>> sources;
  /// Likewise for counters.
  std::map<ir::Expr, std::vector<ir::Expr>> counts;
  /// The constants with which each is compared for equality.
  std::map<ir::Expr, ir::ExprSet> equals;
  /// Of the loads that follow a store.
  std::map<ir::Expr, Values> cells;
  std::map<ir::Expr, Values> known;
};

} // namespace looplift::analysis
