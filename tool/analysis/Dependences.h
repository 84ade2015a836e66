// Which reorderings of a nest's iterations its arrays allow. Scalars are for Scalars.h.
//   for (i...) for (j...) a[i][j] = a[i-1][j] + b[i][j];      i is serial, j is independent
// A question that isl gives up on counts as a dependence. Every answer takes different subscripts
// to name different cells, so whoever acts on one needs Footprints::checkDistinctCells().
#pragma once

#include "analysis/Presburger.h"

namespace looplift::analysis {

struct Independence {
  /// What must hold at launch; `true` if nothing. Null if the iterations depend on each other.
  ir::Expr condition;
  /// Unless it holds outright: two accesses that may meet, the first a write.
  const Access *writer = nullptr;
  const Access *other = nullptr;
};

class Dependences {
public:
  Dependences(const Accesses &accesses, Answers &answers);

  /// Whether no cell passes between different values of the loop's counter, nor between the loop
  /// and the rest of the nest. Then each value can have a thread that runs all the loops round it.
  [[nodiscard]] Independence across(const ir::Stmt &loop,
                                    const std::set<ir::Array> &ignored = {}) const;

  /// Whether all iterations of `early`, a part of the loop's body, can run before any of the rest.
  [[nodiscard]] bool canSplit(const ir::Stmt &loop, const std::set<const ir::Stmt *> &early) const;

  /// Whether the iterations of these perfectly nested loops can run in the order of the weighted
  /// sum of their counters, and those with equal sums at once.
  [[nodiscard]] bool allowsWavefront(std::span<const ir::Stmt *const> loops,
                                     std::span<const int> weights,
                                     const std::set<ir::Array> &ignored) const;

  /// Whether bands of loops over one box, which follow each other within `outer`, can become one
  /// whose loops go in these directions, 1 or -1.
  [[nodiscard]] bool canJoin(const ir::Loops &outer, std::span<const ir::Loops> bands,
                             std::span<const int> directions) const;

private:
  /// Whether both store the same value in every iteration, so that their order cannot matter.
  [[nodiscard]] bool storeOneValue(const Access &a, const Access &b) const;

  const Accesses &accesses;
  Answers &answers;
  /// The first read and the first write of a place stand for all, which are in these statements.
  std::map<const Access *, std::vector<const ir::Stmt *>> statements;
  std::vector<std::pair<const Access *, const Access *>> pairs;
};

/// For --dump=dependences: a line for each loop.
std::string print(const ir::Body &body, const Dependences &dependences);

} // namespace looplift::analysis
