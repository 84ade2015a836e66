// Proves that integers are not negative, through masks, remainders and what variables are given.
//   head = least(p & 1, n); for (...) { ...; head = least((head + 1) % 2, n); }
// If n is not negative, neither head nor n - head ever is.
#pragma once

#include "ir/Address.h"
#include "ir/Polynomial.h"
#include "ir/Walk.h"

namespace looplift::normalize {

class Signs {
public:
  /// Of a whole region.
  explicit Signs(const ir::Body &body);

  /// Whether it has one value throughout the region.
  [[nodiscard]] bool isSteady(ir::Expr expr) const;
  [[nodiscard]] bool isSteady(const ir::Polynomial &sum) const;
  /// `given` is steady, and is taken not to be negative.
  [[nodiscard]] bool isNeverNegative(const ir::Polynomial &sum, const ir::Polynomial &given);

private:
  bool proves(const ir::Polynomial &sum, int depth);
  /// For `factor * atom + rest`, by the atom's bounds.
  bool provesBy(ir::Expr atom, std::int64_t factor, const ir::Polynomial &rest, int depth);
  bool provesByValues(ir::Expr variable, std::int64_t factor, const ir::Polynomial &rest,
                      int depth);

  ir::ExprSet changing;
  ir::Stores stores;
  /// All that each of the region's own variables is ever given.
  std::map<ir::Expr, std::vector<ir::Expr>> values;
  /// What is given, and what is being proved by induction over the assignments.
  std::vector<ir::Polynomial> facts;
};

} // namespace looplift::normalize
