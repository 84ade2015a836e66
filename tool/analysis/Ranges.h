// Bounds on what varies in a nest, as intervals.
//   for (i = 0; i < n; i++) if (i > 0) a[(i + 1) % n]
//   i = atLeast(sweep(0, n, 1), 1);      the subscript lies in remainderOf(i + 1, n)
// They are evaluated at launch, so nothing need be known of the parameters here.
#pragma once

#include "analysis/Accesses.h"
#include "analysis/Interval.h"

namespace looplift::analysis {

/// A variable of the launch code, and a range that it is given or must include.
struct NamedInterval {
  Interval name;
  Interval value;
};

class Ranges {
public:
  Ranges(const Accesses &accesses, const Context &context);

  /// For each loop of the context, outermost first.
  [[nodiscard]] const std::vector<NamedInterval> &counters() const { return ranges; }
  /// The context's conditions that do not vary.
  [[nodiscard]] const std::vector<ir::Expr> &invariants() const { return fixed; }
  /// Whether every combination of the counters' ranges occurs, but for those a stride skips.
  [[nodiscard]] bool isBox() const { return box; }

  /// Nothing if data decides it.
  [[nodiscard]] std::optional<Interval> of(const ir::Polynomial &value) const;
  /// A launch condition that implies the condition in every iteration, or null.
  [[nodiscard]] ir::Expr always(ir::Expr condition) const;

private:
  struct Bound {
    Interval range;
    bool below = false; ///< Bounded below, by more than the size of a type.
    bool above = false;

    static Bound whole(Interval range) { return {range, true, true}; }
    [[nodiscard]] bool isWhole() const { return below && above; }
  };
  /// `value` is never negative, or with `excludes`, never zero.
  struct Fact {
    ir::Polynomial value;
    bool excludes = false;
  };

  /// Gives whether the facts say all that the condition does.
  bool learn(ir::Expr condition);
  void addLoop(const ir::Stmt &loop);
  [[nodiscard]] Ranges assuming(ir::Expr condition) const;
  [[nodiscard]] Bound refined(Bound bound, const ir::Polynomial &value) const;
  [[nodiscard]] Bound bound(const ir::Polynomial &value) const;
  [[nodiscard]] Bound bound(ir::Expr value) const;
  [[nodiscard]] Bound boundAtom(ir::Expr atom) const;
  /// For an operation that depends on the order of its operands' values.
  [[nodiscard]] Bound boundOrdered(ir::Expr atom) const;
  /// All that its type holds, unless it is arithmetic that may stay clear of the type's ends.
  [[nodiscard]] Bound boundByType(ir::Expr atom) const;

  const Accesses *accesses;
  std::vector<Fact> facts;
  std::map<ir::Expr, Bound> counterBounds;
  std::vector<NamedInterval> ranges;
  std::vector<ir::Expr> fixed;
  bool box;
};

} // namespace looplift::analysis
