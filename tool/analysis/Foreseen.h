// The values that the user's compiler may find for an expression, and so compute with itself.
//   x = fmin(...); if (x > 0.7) x = 0.7; y[i] = tanh(x);      0.7, on one path
//   for (k = 0; k < 3; k++) s += exp(-k * h) * a[i + k];      three, if it unrolls and knows h
// It follows branches, short loops and the first iteration of others, but nothing through memory.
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

  /// The same, but with the counters left in, so that all uses of one get the same value.
  Values openValuesOf(ir::Expr expr);
  Values unite(const std::vector<ir::Expr> &alternatives);
  Values combine(ir::Expr operation);

  ir::ExprSet inputs;
  /// What is assigned to each variable and local array.
  std::map<ir::Expr, std::vector<ir::Expr>> sources;
  /// Likewise for counters.
  std::map<ir::Expr, std::vector<ir::Expr>> counts;
  std::map<ir::Expr, Values> known;
};

} // namespace looplift::analysis
