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
    /// that the device cannot take: `if (i >= size) throw ...` is `assume (i < size)`.
    Assume,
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

  bool operator==(const Stmt &) const = default;
};

Stmt declare(Expr target, Location where = {});
Stmt assign(Expr target, Expr value, Location where = {});
Stmt branch(Expr condition, Body then, Body otherwise = {}, Location where = {});
Stmt loop(unsigned label, Body body, Location where, unsigned endLine);
Stmt block(unsigned label, Body body);
Stmt leave(unsigned label, Location where = {});
Stmt assume(Expr condition, Location where = {});
/// Of a For, in I64. tripBound() is the same where that is positive, and otherwise at most zero.
Expr tripCount(const Stmt &loop);
Expr tripBound(const Stmt &loop);
/// The counter's value in the last iteration of a For that has one.
Expr lastCounter(const Stmt &loop);
/// Whether a counter with that value is short of a For's limit.
Expr withinLimit(const Stmt &loop, Expr counter);
/// A label that no other statement has.
unsigned newLabel();

} // namespace looplift::ir
