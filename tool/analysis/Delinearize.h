// Recovers the subscripts of a flat index.
//   f[(i*ny + j)*nz + k - nz]      strides 8*ny*nz, 8*nz, 8, 1      subscripts i, j - 1, k, 0
// The result is a guess that always adds up to the address. It is exact, in that different
// subscripts name different cells, only if each stays within its stride; a launch checks that.
#pragma once

#include "analysis/Variance.h"

namespace looplift::analysis {

/// Gathers the accesses of one nest to one array.
class StrideFinder {
public:
  /// `byte` is the address's offset from the start of its row.
  void add(const Variance &variance, ir::Expr address, const ir::Polynomial &byte);
  /// Besides, for each of those that is stored to.
  void addStore(const Variance &variance, const ir::Polynomial &byte);
  /// In bytes, the largest first and the last 1.
  [[nodiscard]] std::vector<ir::Polynomial> strides() const;

private:
  std::set<ir::Polynomial> multipliers;
  /// The parts of the offsets that do not vary.
  std::set<ir::Polynomial> shifts;
  std::set<ir::Polynomial> storedShifts;
};

/// The bytes that constant subscripts add: 48 for
/// `blocks[i][1][1]` in blocks of 5 by 5 doubles.
std::int64_t bytesOfFixedSubscripts(ir::Expr address);

/// A subscript for each stride. `within` is a part of `byte` that never reaches into a neighbour.
std::vector<ir::Polynomial> delinearize(ir::Polynomial byte,
                                        const std::vector<ir::Polynomial> &strides,
                                        std::int64_t within = 0);

} // namespace looplift::analysis
