// Finds the arrays that every iteration fills before it reads them, so that each can have a copy.
//   for (i...) { for (k = 0; k < n; k++) flux[k] = ...; for (k = 0; k < m; k++) u[i][k] += flux[k];
//   }
// Here that is so if m <= n, which a launch checks.
#pragma once

#include "analysis/Presburger.h"
#include "ir/site/SiteIR.h"
#include "ir/site/Target.h"

namespace looplift::analysis {

/// Points into the nest.
class WorkArrays {
public:
  WorkArrays(const ir::Nest &nest, const Accesses &accesses, Answers &answers)
      : nest(nest), accesses(accesses), answers(answers) {}

  /// When each iteration of the loop fills the array before it reads it. None if never.
  [[nodiscard]] std::optional<Filling> filling(const ir::Array &array, const ir::Stmt &loop) const;
  /// The same, for a copy. If anything reads the array after the nest, all iterations must also
  /// write the same cells, so that the last one's copy is all that is left.
  [[nodiscard]] std::optional<Filling> copying(const ir::Array &array, const ir::Stmt &loop) const;
  [[nodiscard]] std::optional<Filling> copying(const std::set<ir::Array> &arrays,
                                               const ir::Stmt &loop) const;
  /// The program's arrays that the loop's iterations can have copies of.
  [[nodiscard]] std::set<ir::Array> of(const ir::Stmt &loop) const;

private:
  const ir::Nest &nest;
  const Accesses &accesses;
  Answers &answers;
  mutable std::map<std::pair<ir::Array, const ir::Stmt *>, std::optional<Filling>> known;
};

/// The accesses to an array, without those to a cell that an earlier statement of their context has
/// touched. If the array is filled before it is read, the writes among them reach every cell that
/// any write does.
std::vector<const Access *> firstAccesses(const Accesses &accesses, const ir::Array &array);

/// Null if there is none.
const ir::Stmt *innermostLoopRound(const std::vector<const Access *> &all);

/// The array's size, if a thread can keep a copy for itself. Otherwise 0.
std::int64_t localBytesOf(const ir::Array &array, const ir::SiteIR &site, const ir::Target &target);

} // namespace looplift::analysis
