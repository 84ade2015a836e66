// A phase as a stencil: straight-line bodies whose every access is a constant offset from the
// thread's own cell of some field.
//   v[i][j] = u[i - 1][j] + u[i + 1][j] * w[i];       fields v, u and w, the last constant along x
// A flat array gives the same fields as one behind tables. An array that a group writes must be
// used at one offset only, so that a thread can keep it in registers.
#pragma once

#include "plan/Piece.h"

#include <array>

namespace looplift::plan {

struct Phase;
struct SitePlan;

/// Along x, y and z. With two axes, the outer is z.
template <class T> using PerAxis = std::array<T, 3>;
using Offset = PerAxis<int>;
/// Where a piece's axis stands in those.
std::size_t slotOfAxis(const Piece &piece, std::size_t axis);

/// Its cell for some counters is `origin + counters . strides`, in the array's mirror.
struct Field {
  analysis::Array array;
  ir::Type type;
  ir::Polynomial origin;
  PerAxis<ir::Polynomial> strides;

  [[nodiscard]] bool isDense() const { return strides[0] == 1; }
};

struct Tap {
  std::size_t field;
  Offset offset;

  auto operator<=>(const Tap &) const = default;
};

struct FieldUse {
  std::set<Offset> offsets;
  bool written = false;
  bool read = false;
};

/// What one group does.
struct Footwork {
  /// For each piece, by load.
  std::vector<std::map<ir::Expr, Tap>> taps;
  std::map<std::size_t, FieldUse> uses;
};

struct Stencil {
  std::vector<Field> fields;
  /// The variables that stand, in a field, for the strides of an array's tables.
  std::map<analysis::Array, std::vector<ir::Expr>> tableStrides;
  std::vector<Footwork> groups;
};

std::optional<Stencil> stencilOf(const SitePlan &plan, const Phase &phase);

} // namespace looplift::plan
