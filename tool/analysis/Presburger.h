// Questions about the iterations of two accesses, put to isl.
//   a[i][j] = a[i-1][j]     { [a_i, a_j, b_i, b_j] : a_i = b_i - 1 and a_j = b_j and bounds }
// What isl cannot express may take any value, so a set can only be too large.
#pragma once

#include "analysis/Accesses.h"

#include <llvm/ADT/StringMap.h>

#include <map>
#include <optional>
#include <string>

namespace looplift::analysis {

/// A set of values of the parameters: a union of parts, each of which has all its constraints.
struct ParameterSet {
  /// A constant, and a factor for each parameter. Their sum is zero, or at least zero.
  struct Constraint {
    std::vector<std::int64_t> factors;
    bool isEquality;
  };
  std::vector<std::vector<Constraint>> parts;
  /// Whether it has values for which no loop is short.
  bool hasUsualValues = false;
};

/// What isl has answered, by the text of the question. Each way to map a nest asks much the same.
struct Answers {
  llvm::StringMap<bool> isEmpty;
  /// None if isl gave up, or the set has all the usual values.
  llvm::StringMap<std::optional<ParameterSet>> uncovered;
};

/// When every read of a work array finds a value of its own iteration.
struct Filling {
  ir::Expr condition = ir::boolean(true);
  /// It can fail even where all loops are long.
  bool isDoubtful = false;

  void add(const Filling &more);
};

/// The pairs of iterations, one of each access, in which both name the same cell.
class DependenceRelation {
public:
  DependenceRelation(const Accesses &accesses, const Access &first, const Access &second);

  /// The loop's counter in the first or the second access's iteration, for a constraint.
  static std::string inFirst(const ir::Stmt &loop);
  static std::string inSecond(const ir::Stmt &loop);
  /// How much later, in steps of the loop's direction, the second iteration is.
  static std::string distance(const ir::Stmt &loop);

  /// True only if isl shows that no pair satisfies the constraint.
  [[nodiscard]] bool noneWith(const std::string &constraint, Answers &answers) const;
  /// A condition on the parameters under which there is none, though the loops are not short.
  /// Null if no such condition is found.
  [[nodiscard]] ir::Expr conditionForNoneWith(const std::string &constraint) const;

private:
  [[nodiscard]] std::string setWith(const std::string &constraint) const;

  std::vector<ir::Polynomial> parameters;
  std::size_t variables;
  std::string counters;
  std::string formula;
  std::string longLoops;
};

/// When, in every iteration of `read`, one of `writes` has written the cell earlier in the same
/// iteration of `loop`. None if that takes a short loop. `counters` are held at these values.
std::optional<Filling> findFilling(const Accesses &accesses, const Access &read,
                                   const ir::ExprMap &counters,
                                   const std::vector<const Access *> &writes, const ir::Stmt &loop,
                                   Answers &answers);

} // namespace looplift::analysis
