// Questions about the iterations of two accesses, put to isl.
//   a[i][j] = a[i-1][j]     { [a_i, a_j, b_i, b_j] : a_i = b_i - 1 and a_j = b_j and bounds }
// What isl cannot express may take any value, so a set can only be too large.
#pragma once

#include "analysis/Accesses.h"

#include <llvm/ADT/StringMap.h>

#include <map>
#include <string>

namespace looplift::analysis {

/// Whether each set that has been asked about is empty. Each way to map a nest asks much the same.
using Answers = llvm::StringMap<bool>;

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

/// Whether, in every iteration of `read`, one of `writes` has written the cell earlier in the same
/// iteration of `loop`.
bool isAlwaysWrittenBefore(const Accesses &accesses, const Access &read,
                           const std::vector<const Access *> &writes, const ir::Stmt &loop);

} // namespace looplift::analysis
