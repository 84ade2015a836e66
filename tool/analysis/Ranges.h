// Bounds on what varies in a nest, as intervals.
//   for (i = 0; i < n; i++) if (i > 0) a[(i + 1) % n]
//   the subscript lies in remainderOf(atLeast(sweep(0, n), 1) + 1, n)
// They are evaluated at launch, so nothing need be known of the parameters here.
#pragma once

#include "analysis/Accesses.h"
#include "ir/Interval.h"

namespace looplift::analysis {

/// For variables that a nest assigns: all the values that each ever has.
using VariableRanges = std::map<ir::Expr, ir::Interval>;

class Ranges {
public:
  Ranges(const Variance &variance, const Context &context, const VariableRanges &variables);

  [[nodiscard]] const ir::Interval &ofCounter(ir::Expr counter) const {
    return counterBounds.at(counter).range;
  }
  /// A launch condition that fails only if nothing happens in the context. It takes it that the
  /// ranges of `nonEmpty` are tested otherwise.
  [[nodiscard]] ir::Expr mayOccur(const ir::ExprSet &nonEmpty = {}) const;
  /// Whether every combination of the counters' ranges occurs, but for those a stride skips.
  [[nodiscard]] bool isBox() const { return box; }

  /// Nothing if data decides it.
  [[nodiscard]] std::optional<ir::Interval> of(const ir::Polynomial &value) const;
  /// A launch condition that implies the condition in every iteration, or null.
  [[nodiscard]] ir::Expr always(ir::Expr condition) const;

private:
  struct Bound {
    ir::Interval range;
    bool below = false; ///< Bounded below, by more than the size of a type.
    bool above = false;

    static Bound whole(ir::Interval range) { return {range, true, true}; }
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

  const Variance *variance;
  const VariableRanges *variables;
  std::vector<Fact> facts;
  /// Outermost first.
  std::vector<ir::Expr> counters;
  std::map<ir::Expr, Bound> counterBounds;
  /// The context's conditions that do not vary.
  std::vector<ir::Expr> fixed;
  bool box;
};

/// Of the variables that only take values between their own and bounded ones, as a bisection's do.
VariableRanges findVariableRanges(const ir::Nest &nest, const Variance &variance);

} // namespace looplift::analysis
