// The cells that a nest reads and writes, as access paths.
//   a[i][j][k + 1]       root a, tables indexed by i and j, then byte 4*k + 4 of the row
//   f[(i*ny + j)*nz]     root f, no table, byte 8*ny*nz*i + 8*nz*j
// Whatever the nest does not assign is a parameter. Different arrays are taken not to overlap, and
// a launch checks that.
#pragma once

#include "ir/Polynomial.h"
#include "ir/Refusal.h"
#include "ir/Walk.h"

#include <map>
#include <optional>
#include <vector>

namespace looplift::analysis {

/// A pointer hop: the pointer is at `table + index * stride + offset`.
struct Table {
  std::int64_t stride;
  std::int64_t offset;

  auto operator<=>(const Table &) const = default;
};

struct Array {
  ir::Expr root;
  std::vector<Table> tables;

  auto operator<=>(const Array &) const = default;
};

/// When something happens.
struct Context {
  std::vector<const ir::Stmt *> loops; ///< The Fors round it, outermost first.
  /// What holds there. Each is invariant, or made of I64 comparisons that use no data.
  std::vector<ir::Expr> conditions;
  /// Whether it does happen in every iteration where they hold.
  bool exact = false;

  bool operator==(const Context &) const = default;
  [[nodiscard]] bool isInside(const ir::Stmt &loop) const;
};

struct Occurrence {
  const ir::Stmt *stmt = nullptr;
  Context context;
  /// The conditions within the statement, as written: `c` for `c ? a[i] : 0`.
  std::vector<ir::Expr> guards;
};

struct Access : Occurrence {
  ir::Expr load; ///< Also for a store: its target.
  Array array;
  bool writes = false;
  std::vector<ir::Polynomial> rows; ///< An index for each table.
  ir::Polynomial byte;
  /// For an array that is written: the rows, then `byte` taken apart by the array's strides.
  std::vector<ir::Polynomial> subscripts;

  [[nodiscard]] int width() const { return ir::sizeOf(load->type); }
};

/// Something that must hold wherever it occurs: an Assume, or that a subscript does not wrap.
struct Obligation : Occurrence {
  ir::Expr condition;
  /// The same in the form of Context::conditions, or null.
  ir::Expr provable;
};

/// Points into the body that it was made from.
class Accesses {
public:
  explicit Accesses(const ir::Body &body);

  /// Whether it may change while the nest runs.
  [[nodiscard]] bool varies(ir::Expr expr) const;
  [[nodiscard]] bool varies(const ir::Polynomial &polynomial) const;
  /// Whether it depends on nothing but counters and parameters.
  [[nodiscard]] bool isPure(ir::Expr expr) const;
  [[nodiscard]] bool isCounter(ir::Expr expr) const { return counters.contains(expr); }
  [[nodiscard]] bool isRectangular(const ir::Stmt &loop) const;
  [[nodiscard]] ir::Polynomial varyingPart(const ir::Polynomial &polynomial) const;
  /// The counter c, if the polynomial is a number times c plus an invariant.
  [[nodiscard]] ir::Expr soleCounter(const ir::Polynomial &polynomial) const;

  /// Whether it reads what an earlier statement of the same iteration has always stored.
  [[nodiscard]] bool rereads(const Access &access) const;

  std::vector<Access> all;
  std::vector<Obligation> obligations;
  /// Where each For starts.
  std::map<const ir::Stmt *, Occurrence> loops;
  /// For each array that is written: its strides in bytes, the largest first and the last 1.
  std::map<Array, std::vector<ir::Polynomial>> strides;
  /// Set if some address is no access path.
  std::optional<ir::Refusal> refusal;

private:
  ir::ExprSet assigned;
  ir::ExprSet counters;
};

/// Whether it holds a left shift of an int, whose polynomial knows nothing of the bits that reach
/// the sign: `(i << 20) >> 20` is not `i`.
bool mayShiftOut(ir::Expr expr);

/// Whether they may name one cell, going by the subscripts that are plain numbers.
bool mayConflict(const Access &a, const Access &b);

} // namespace looplift::analysis
