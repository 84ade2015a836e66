// What a launch must establish before its first kernel, and how that stays tied to its proof.
//   for (i = 1; i < n; i++) b[i] = a[i - 1] + x[col[i]];
// The footprints of b, a and col are intervals. Only an inspector, which runs the subscripts on
// the host, bounds x. And the iterations are independent only if b is none of the others.
#pragma once

#include "ir/Buffer.h"
#include "ir/Interval.h"
#include "ir/Stmt.h"

#include <set>
#include <variant>

namespace looplift::ir {

struct Check {
  /// What may be so if it fails.
  enum class Risk : std::uint8_t {
    /// A counter or a subscript wraps, or the nest is left early. Then no footprint holds either.
    Unbounded,
    /// An iteration reads a cell of a work array that it has not filled. Likewise.
    Unfilled,
    /// The user's compiler has worked out a call, with another result than libm's. Likewise.
    Folded,
    /// Different subscripts of a flat array name one cell.
    SharedCells,
    /// The iterations depend on each other.
    Dependent,
    /// The host flushes denormals in a way that the kernels do not follow.
    Flushed,
  };

  Expr holds;
  Risk risk;

  auto operator<=>(const Check &) const = default;
};

/// A part of an array's footprint.
struct Touch {
  /// Any access: a range for each table, and one of bytes within the row.
  struct Bytes {
    std::vector<Interval> rows;
    Interval bytes;
    /// If set: whether it writes every byte, before the site has read any.
    Expr fills;

    auto operator<=>(const Bytes &) const = default;
  };

  /// A stencil's accesses: all the cells of a box of subscripts, moved by each of the offsets.
  struct Cells {
    std::vector<Interval> box;
    /// In cells, for the subscripts after the tables.
    std::vector<Polynomial> strides;
    std::set<std::vector<std::int64_t>> offsets;
    /// It writes them before the site has read any.
    bool fills = false;

    auto operator<=>(const Cells &) const = default;
  };

  Array array;
  Expr when;
  bool writes = false;
  /// Every row exists, and its bytes lie within one object.
  bool certain = false;
  /// An inspector knows better, so this is left out when that runs.
  bool coarse = false;
  std::variant<Bytes, Cells> shape;
  /// Some of its ranges have no bound. The launch guesses those, and threads test their cells.
  bool guessed = false;

  auto operator<=>(const Touch &) const = default;
};

/// A slice of a nest that the host runs. The runtime keeps its findings until a parameter or a
/// steering array changes.
struct Inspector {
  /// Widens slots, as `slot = hull(slot, value)`, visits cells, and has the nest's Requires. A
  /// Visit with a `limit` adds to no footprint: it claims its cell for the iteration of that
  /// number.
  Body body;
  std::vector<Interval> slots;
  /// The boxes that slots make.
  std::vector<Touch> touches;
  /// The arrays whose values it reads.
  std::set<Array> steering;
  /// It only improves on coarse touches, and runs once those have proved too coarse.
  bool optional = false;
  /// Though optional, it is so cheap that it runs from the start, until its findings prove not to
  /// last.
  bool preferred = false;
};

struct Premises {
  /// Those that use an inspector's slots are made after it.
  std::vector<Check> checks;
  std::vector<Touch> touches;
  std::vector<Inspector> inspectors;
  /// Slices of one iteration that load nothing, and visit the cells of its work arrays in order.
  /// The host runs each after the inspectors, and every cell must be written before it is read.
  std::vector<Body> traces;

  void add(Premises more);
  /// Nothing is added for a condition that is plainly true.
  void require(Expr holds, Check::Risk risk);
};

/// Something that is right only under its premises. Nothing opens it without taking them on.
template <class T> class [[nodiscard]] Proved {
public:
  Proved(T value, Premises premises = {})
      : value(std::move(value)), premises(std::move(premises)) {}

  T apply(Premises &into) && {
    into.add(std::move(premises));
    return std::move(value);
  }

private:
  T value;
  Premises premises;
};

} // namespace looplift::ir
