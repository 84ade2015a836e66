// Divides a region between the launch code, which runs on the host, and the device.
//   for (i = 0; i < g->n; i++) g->u[i] *= sin(t);
//   host: n = g->n; u = g->u; t1 = sin(t);    device: for i in [0, n) u[i] *= t1;    host: i = n;
// The host evaluates what is the same for a whole nest and takes a load, a call, a division or a
// rounding, so that the nests are left with parameters and arrays only.
#pragma once

#include "ir/Region.h"
#include "ir/Walk.h"

namespace looplift::plan {

/// A value that the launch code computes.
struct Definition {
  ir::Expr variable;
  ir::Expr value;
  /// Whether the program is sure to evaluate it. Otherwise its loads must not fault.
  bool certain = false;
};

/// A nest, or a few statements between nests.
struct Part {
  ir::Expr guard; ///< Whether it runs.
  ir::Body body;
  /// For variables that it assigns: the parameter with their value on entry, if they have one ...
  ir::ExprMap initial;
  /// ... and for those that are read later, the host's variable that takes their final value.
  ir::ExprMap finals;
  /// Where it is the first half of a nest: the roots of the arrays that the rest reads.
  ir::ExprSet rootsReadByRest;

  /// The keys of `finals`.
  [[nodiscard]] ir::ExprSet readLater() const;
};

/// A scalar of the user's that the region assigns.
struct Output {
  /// An input's variable; or a Load, for a cell such as `*sum` that is treated as a variable.
  ir::Expr target;
  ir::Expr entry; ///< Its value on entry.
  ir::Expr value; ///< Null if nothing reads it afterwards.
};

struct Division {
  std::vector<ir::Input> inputs;
  /// In order. A cell's `entry` is defined here, as its target.
  std::vector<Definition> before;
  std::vector<ir::Expr> assumptions;
  std::vector<Part> parts;
  /// What depends on the parts' final values.
  std::vector<Definition> after;
  std::vector<Output> outputs;
  /// For each final value that later parts use: the device address of its sum.
  ir::ExprMap keptSums;
  /// The size of the object at each root where it is known.
  std::map<ir::Expr, std::int64_t> objectBytes;
  /// The same for the storage of a std::vector, as a value of the host.
  ir::ExprMap capacities;
  /// Roots of local arrays that nothing reads afterwards.
  ir::ExprSet deadRoots;
  /// As in ir::Region.
  ir::ExprSet anyOrder;

  /// Whether the host needs a final value of some part, and so must wait for it.
  [[nodiscard]] bool waits() const;
};

ir::OrRefusal<Division> divide(ir::Region region);
/// For a run in which a nest needs a value that the host would have to wait for.
ir::Refusal lateUseAt(const ir::Location &where);

} // namespace looplift::plan
