// How often the code within some of a nest's loops runs: a weight, and a value of the host.
//   for (i = 0; i < n; i++) for (j = 0; j < i; j++) ...      0.5, and n * n
#pragma once

#include "analysis/Accesses.h"
#include "ir/site/SiteIR.h"

namespace looplift::analysis {

class Counter {
public:
  /// With `asBox`, loops stand in a box, which the footprints may name too.
  Counter(const ir::Nest &nest, const Accesses &accesses, bool asBox)
      : nest(nest), accesses(accesses), asBox(asBox) {}

  /// From now on the loop has so many trips, an F64 of the host, whatever its bounds are.
  void assume(const ir::Stmt &loop, ir::Expr trips) { assumed[&loop] = trips; }
  /// Whether nothing but a guess tells its trips.
  [[nodiscard]] bool isGuessed(const ir::Stmt &loop) const;
  /// An F64 of the host, for a loop that may do fewer trips than its bounds say.
  [[nodiscard]] ir::Expr cautiousTrips(const ir::Stmt &loop) const;

  [[nodiscard]] std::pair<ir::Expr, double> count(const ir::Loops &loops) const;
  void add(ir::Work::Sum &sum, const ir::Loops &loops, double each) const;

private:
  [[nodiscard]] const ir::Stmt *outerOfTriangle(const ir::Stmt &loop) const;

  const ir::Nest &nest;
  const Accesses &accesses;
  bool asBox;
  std::map<const ir::Stmt *, ir::Expr> assumed;
};

} // namespace looplift::analysis
