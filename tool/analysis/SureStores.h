// Finds the cells that an iteration has stored to, whichever way its data have led it.
//   if (x[i] > 0) q[i] = 0; else q[i] = f(x[i]);      stores to q[i] in every iteration
//   if (y[i] > 0) z[i] = q[i];                        and so needs no old value of it
#pragma once

#include "analysis/Accesses.h"

#include <deque>

namespace looplift::analysis {

/// Whether what follows it may be skipped.
bool mayLeave(const ir::Stmt &stmt);

class SureStores {
public:
  SureStores(const ir::Body &body, const Accesses &accesses);

  /// The accesses that make the array's footprint: no loads of what the same iteration has stored,
  /// and a further store for each branch whose arms both have one.
  [[nodiscard]] std::vector<const Access *> footprintOf(const ir::Array &array) const;

private:
  /// A store for each cell.
  using Stored = std::map<ir::Expr, const Access *>;

  void follow(const ir::Body &body, Context context, Stored &stored);
  void followBranch(const ir::Stmt &branch, const Context &context, Stored &stored);

  const Accesses &accesses;
  std::map<const ir::Stmt *, std::vector<const Access *>> ofStatement;
  std::set<const Access *> filled;
  std::deque<Access> ofBranches;
};

} // namespace looplift::analysis
