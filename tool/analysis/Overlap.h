// What the subscripts of two cells of one array say of their bytes, with no help from the loops.
//   u(i, 8) and u(j, 16) in structs of 40 bytes lie apart, whatever i and j are
#pragma once

#include "ir/Buffer.h"

namespace looplift::analysis {

struct CellPlace {
  /// One for each table, and then the byte.
  std::vector<ir::Polynomial> indices;
  ir::Type type;

  /// Of a Load of a cell.
  explicit CellPlace(ir::Expr load);

  /// `times` steps further on.
  [[nodiscard]] CellPlace moved(const std::vector<ir::Polynomial> &step,
                                const ir::Polynomial &times) const;
  [[nodiscard]] bool liesApartFrom(const CellPlace &other) const;

  bool operator==(const CellPlace &) const = default;
};

/// Whether two cells of an array differ in their place within a struct, whichever it is.
bool areOtherMembers(ir::Expr a, ir::Expr b);

} // namespace looplift::analysis
