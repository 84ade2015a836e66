// A loop nest, or a few statements between nests: what the passes rewrite.
//   for (i...) for (k...) for (j...) c[i][j] += a[i][k] * b[k][j];
//   parallel i along y { for k { parallel j along x { c(i, j) = c(i, j) + a(i, k) * b(k, j) } } }
// Whatever it does not assign is a parameter, which the host gives it.
#pragma once

#include "ir/Buffer.h"
#include "ir/Walk.h"

#include <memory>

namespace looplift::ir {

/// A floating-point sum into a variable that keeps the source's order.
struct OrderedSum {
  Expr target;
  Type term;
  /// On the host: how many ranks its terms have.
  Expr ranks;
  /// Some ranks may get no term.
  bool hasGaps = false;
  /// Each thread has one rank.
  bool isOneEach = false;
  /// That of a parallel loop round all others, whose iterations have equal stretches of the ranks.
  std::optional<int> outerAxis;
};

/// How a thread comes to have a cell that data choose.
enum class Ownership : std::uint8_t {
  /// It claims the cell, and the site fails if another has.
  Claim,
  /// The nest only stores to it, and all stores but the last are left out.
  LastStore,
  /// The same as Claim, but one thread runs all the iterations that start with the same cell.
  Turns,
};

/// From the pass `owners` on.
struct Owners {
  /// Unless there are none, only these loops may have threads.
  ExprSet counters;
  /// Their subscripts need not show that those threads keep apart.
  std::map<Array, Ownership> arrays;
  /// What a thread loads from a claimed cell may direct it. Should another fail to claim that cell,
  /// the value is not the program's.
  bool steer = false;

  [[nodiscard]] bool allow(const Stmt &loop) const {
    return counters.empty() || (loop.target && counters.contains(loop.target));
  }
};

struct Nest {
  /// Whether it runs.
  Expr guard;
  Body body;
  /// For variables that it assigns or reduces: the parameter with their value on entry, if they
  /// have one ...
  ExprMap initial;
  /// ... and for those that are read later, the host's variable that takes their final value.
  ExprMap finals;
  /// The roots of arrays that nothing reads after it.
  ExprSet deadRoots;
  /// For an array: the counters of loops whose iterations never meet in it, though its subscripts
  /// do not show that. The pass `scans` has proved it.
  std::map<Array, ExprSet> apart;
  Owners owners;
  /// For the report, what passes did that the body no longer shows: "private 'flux'".
  std::vector<std::string> remarks;
  /// From the pass `sum-ranks` on.
  std::vector<OrderedSum> sums;
  /// In a search: the variable that takes the least iteration of the outermost loop with a match.
  Expr firstMatch;
  /// It is a slice of a later nest, whose Requires it has taken over.
  bool onlyChecks = false;

  [[nodiscard]] bool isDeadAfter(const Array &array) const {
    return array.tables.empty() && deadRoots.contains(array.root);
  }
  [[nodiscard]] const Location &where() const { return body.front().where; }
};

/// Analyses point into a nest and are kept for as long as it is, so a pass makes a new one.
using NestPtr = std::shared_ptr<const Nest>;
using Nests = std::vector<NestPtr>;
using Loops = std::vector<const Stmt *>;

inline NestPtr share(Nest nest) { return std::make_shared<const Nest>(std::move(nest)); }

/// A copy of the nest. `change` sees each statement of the original with its copy, inner ones
/// first.
Nest rewritten(const Nest &nest, llvm::function_ref<void(const Stmt &, Stmt &)> change);
/// Likewise, where a statement may become any number of them.
Body expanded(const Body &body, llvm::function_ref<Body(const Stmt &, Stmt)> change);

/// Outermost first.
Loops parallelLoopsOf(const Nest &nest);
/// The same, by their axes.
Loops axesOf(const Nest &nest);
/// The loop whose iterations are waves, or null.
const Stmt *wavesOf(const Nest &nest);
/// Whether its threads are one box that is known before it starts: no waves, and no parallel loop
/// whose bounds vary.
bool isBox(const Nest &nest);

/// The Reduces into variables, the first for each. Those that go with an Extremum are in its body.
std::vector<const Stmt *> resultsOf(const Nest &nest);
/// Whether it has a Reduce for which the order of the iterations matters.
bool reducesInOrder(const Body &body);
/// Whether one of those takes the order from that of the threads, as all but ordered sums do.
bool ordersByThread(const Body &body);
/// Whether it is a Reduce of an OrderedSum.
bool isOrderedSum(const Stmt &stmt);
/// Whether it is a Reduce into an array that keeps the source's order.
bool isOrderedAddition(const Stmt &stmt);

/// Those of its cells, in the order of their first use.
std::vector<const Buffer *> buffersOf(const Body &body);
bool usesScratch(const Body &body);
/// The variables that the code uses and does not assign, those in the strides of cells too.
ExprSet parametersOf(const Body &body);

} // namespace looplift::ir
