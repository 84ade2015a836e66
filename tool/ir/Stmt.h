// Structured statements, as values.
//   for (i = 0; i < n; i++) { if (skip[i]) continue; a[i] = 0; }
// is lowered to
//   i = 0; loop 1 { if (!(i < n)) leave 1; block 2 { if (skip[i]) leave 2; a[i] = 0; } i = i + 1; }
// and normalised to
//   for i in [0, n) { if (!skip[i]) a[i] = 0; }
#pragma once

#include "ir/Expr.h"
#include "ir/Source.h"

#include <cstdint>
#include <vector>

namespace looplift::ir {

struct Stmt;
using Body = std::vector<Stmt>;

/// How the iterations of a For run.
struct Schedule {
  enum class Kind : std::uint8_t {
    /// In order, in each thread that reaches the loop.
    Serial,
    /// Each has a thread, which runs all of the nest but the loop's other iterations.
    Parallel,
    /// In order, and all threads end one before any starts the next. It is a nest's whole body.
    Waves,
  };

  Kind kind = Kind::Serial;
  /// Of a parallel loop among those of its nest. Neighbouring threads differ along axis 0.
  int axis = 0;
  /// Of a parallel loop whose bounds vary: a value of the host that its iterations never exceed.
  Expr mostTrips;

  bool operator==(const Schedule &) const = default;
};

/// How the values of many iterations make one.
struct Reduction {
  enum class Kind : std::uint8_t {
    /// `target = target op value`, computed in the value's type.
    Fold,
    /// If `value op target`, the value replaces the target, and `body` runs.
    Extremum,
    /// The value replaces the target.
    Last,
  };

  enum class Order : std::uint8_t {
    Source, ///< That of the iterations.
    Tree,   ///< Any that each run repeats.
    Atomic, ///< Any.
  };

  /// What a NaN does to an Extremum.
  enum class NaN : std::uint8_t {
    Compares, ///< It fails the comparison: `if (x > peak) peak = x`.
    Loses,    ///< It gives way to any number: `peak = fmax(peak, x)`.
    Restarts, ///< It wins, and then loses to the next value: `peak = peak > x ? peak : x`.
  };

  Kind kind = Kind::Last;
  Op op = Op::Add;
  Order order = Order::Source;
  NaN nan = NaN::Compares;

  bool operator==(const Reduction &) const = default;
};

struct Stmt {
  enum class Kind : std::uint8_t {
    Declare, ///< `target`, a Variable or Array, has no value from here on.
    Assign,  ///< `target` = `value`, of one type. The target is a Variable, an Element or a Load.
    If,      ///< if (`value`) `body` else `otherwise`
    Loop,    ///< Repeats `body` until a Leave.
    Block,   ///< Runs `body`, which may Leave it.
    Leave,   ///< Continues after the enclosing Loop or Block that has the same `label`.
    For,     ///< `target` goes by `step` from `value` to short of `limit`. Only after normalising.
    /// `value` holds whenever this is reached, or the site must not launch. It stands for a path
    /// that the device cannot take: `if (i >= size) throw ...` is `require (i < size)`.
    /// For those that threads test, see site/Checks.h.
    Require,
    /// Combines `value` into `target`, a Variable or a Load, which the nest has no other use for.
    /// The `body` of an Extremum has a Last for each variable that goes with it. From the pass
    /// `sum-ranks` on, `limit` is the rank of a term of an ordered sum.
    Reduce,
    /// In an inspector: notes that the nest loads `target`, or stores it if `value` is true.
    /// For its use in a sampler, see SiteIR.h, and in the code of threads, site/Checks.h.
    Visit,
  };

  Kind kind;
  Expr target;
  Expr value;
  Expr limit;
  std::int64_t step = 1;
  Body body;
  Body otherwise;
  unsigned label = 0;
  /// The user's line. For code inlined from a system header, the line that calls it.
  Location where;
  unsigned endLine = 0; ///< Of a loop.
  Schedule schedule;
  Reduction reduction;

  [[nodiscard]] bool isParallel() const { return schedule.kind == Schedule::Kind::Parallel; }

  bool operator==(const Stmt &) const = default;
};

Stmt declare(Expr target, Location where = {});
Stmt assign(Expr target, Expr value, Location where = {});
Stmt branch(Expr condition, Body then, Body otherwise = {}, Location where = {});
Stmt loop(unsigned label, Body body, Location where, unsigned endLine);
Stmt block(unsigned label, Body body);
Stmt leave(unsigned label, Location where = {});
Stmt require(Expr condition, Location where = {});
Stmt counted(Expr counter, Expr first, Expr limit, Body body, Location where = {});
Stmt reduce(Expr target, Reduction reduction, Expr value, Location where = {});
/// Of a For, in I64. tripBound() is the same where that is positive, and otherwise at most zero.
Expr tripCount(const Stmt &loop);
Expr tripBound(const Stmt &loop);
/// The counter's value in the last iteration of a For that has one.
Expr lastCounter(const Stmt &loop);
/// How many iterations of a For come before the present one, in I64.
Expr iterationOf(const Stmt &loop);
/// An If that runs the iteration of a For that has so many before it, if the loop has that many.
Stmt oneIteration(const Stmt &loop, Expr iteration);
/// Whether a counter with that value is short of a For's limit.
Expr withinLimit(const Stmt &loop, Expr counter);
/// A label that no other statement has.
unsigned newLabel();

} // namespace looplift::ir
