// The cells that a nest reads and writes, each with the loops and conditions under which it does.
//   for i: if (i > 0) a(i) = b(i - 1);      a write and a read, exactly where i > 0
#pragma once

#include "analysis/Variance.h"
#include "ir/site/Nest.h"

namespace looplift::analysis {

/// When something happens.
struct Context {
  ir::Loops loops; ///< The Fors round it, outermost first.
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
  bool writes = false;
  std::vector<ir::Polynomial> subscripts;
  /// Within its row.
  ir::Polynomial byte;
  /// The same for accesses of one width with the same array, subscripts and context.
  std::size_t place = 0;

  [[nodiscard]] const ir::Array &array() const { return ir::arrayOf(load); }
  /// An index for each table.
  [[nodiscard]] std::span<const ir::Polynomial> rows() const {
    return std::span(subscripts).first(ir::bufferOf(load).rows);
  }
  [[nodiscard]] int width() const { return ir::sizeOf(load->type); }
  /// Whether it is the target of a Reduce, which also needs the cell's old value.
  [[nodiscard]] bool reduces() const { return writes && stmt->kind == ir::Stmt::Kind::Reduce; }
};

/// Something that must hold wherever it occurs: a Require, or that a subscript does not wrap.
struct Obligation : Occurrence {
  ir::Expr condition;
  /// The same in the form of Context::conditions, or null.
  ir::Expr provable;
};

/// Points into the body that it was made from, whose loads must all be of cells.
class Accesses : public Variance {
public:
  explicit Accesses(const ir::Body &body);

  /// Whether it reads what an earlier statement of the same iteration has always stored.
  [[nodiscard]] bool rereads(const Access &access) const;
  [[nodiscard]] std::vector<const Access *> to(const ir::Array &array) const;
  /// The first access with that load.
  [[nodiscard]] const Access &of(ir::Expr load) const;

  std::vector<Access> all;
  std::vector<Obligation> obligations;
  /// Where each For starts.
  std::map<const ir::Stmt *, Occurrence> loops;
  std::set<ir::Array> written;
};

/// Whether it holds a left shift of an int, whose polynomial knows nothing of the bits that reach
/// the sign: `(i << 20) >> 20` is not `i`.
bool mayShiftOut(ir::Expr expr);

/// Whether they may name one cell, going by the subscripts that are plain numbers.
bool mayConflict(const Access &a, const Access &b);

/// For --dump=accesses.
std::string print(const Accesses &accesses);

} // namespace looplift::analysis
