// Carried values that a scan can find: integer folds, extrema, the last value that was assigned,
// and sums that start anew.
//   if (x[i] > 0) out[n++] = x[i];
//   n_own = 0; if (x[i] > 0) { out[n_before + n_own] = x[i]; n_own++; } n_shares(i) = n_own;
// An iteration works out its own share without the value that it is handed.
#pragma once

#include "ir/site/SiteIR.h"
#include "transform/scans/Carried.h"

namespace looplift::transform::scans {

struct Running {
  Carried carried;
  /// Its variable, and those through which the value comes back to that.
  ir::ExprSet carriers;
  /// None if the value is only ever replaced.
  std::optional<ir::Reduction> join;
  bool isReplaced = false;

  [[nodiscard]] bool isSum() const {
    return join && join->kind == ir::Reduction::Kind::Fold && join->op == ir::Op::Add;
  }
};

/// It may respell the nest's extrema, and require that a list has room for what it is given.
std::optional<Running> findRunning(ir::Body &nest, const Carried &carried, const Band &band);

struct Scanned {
  std::vector<ir::Scan> scans;
  /// Those to which the iteration now stores its share.
  std::set<ir::Array> shares;
  /// Loads what the scans have made of them, into variables that the iteration only declares.
  ir::Body start;
};

/// Rewrites the iteration so that it carries the value no longer.
Scanned useScans(ir::Body &iteration, const Running &running, const Band &band);

} // namespace looplift::transform::scans
