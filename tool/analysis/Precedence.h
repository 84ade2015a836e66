// Which of two accesses gets to a cell first.
//   for (i...) a[i] = a[i + 1];      the read may precede the write, and the write never the read
// As in Dependences.h, whoever acts on an answer needs Footprints::checkDistinctCells().
#pragma once

#include "analysis/Presburger.h"

namespace looplift::analysis {

/// Points into the body, which must have no store within a Loop.
class Precedence {
public:
  Precedence(const ir::Body &body, const Accesses &accesses, Answers &answers);

  /// Whether `first` may touch a cell that `second` touches later, where one of them writes.
  [[nodiscard]] bool mayPrecede(const Access &first, const Access &second) const;
  /// The same, in an earlier iteration of some loop.
  [[nodiscard]] bool mayBeCarried(const Access &first, const Access &second) const;
  /// A launch condition under which it does not precede, though the loops are long. Or null.
  [[nodiscard]] ir::Expr conditionAgainst(const Access &first, const Access &second) const;

private:
  /// The Ifs round a statement, outermost first, each with the arm that holds it.
  using Arms = std::vector<std::pair<const ir::Stmt *, const ir::Body *>>;

  void noteArms(const ir::Body &body, const Arms &round);
  [[nodiscard]] bool comesFirstInIteration(const Access &first, const Access &second) const;
  [[nodiscard]] bool mayMeet(const Access &first, const Access &second, bool inOneIteration) const;

  const Accesses &accesses;
  Answers &answers;
  std::map<const ir::Stmt *, Arms> arms;
};

} // namespace looplift::analysis
