// Turns the Reduces into variables into plain statements on a thread's own share, and says how two
// shares merge and what the host makes of the total.
//   reduce sum += a[i]
//   thread: sum = sum + a[i];      merge: sum = left + right;      host: entry + total
// Where the order matters, a share keeps the rank of the iteration that it comes from.
#pragma once

#include "ir/site/SiteIR.h"

namespace looplift::gpu {

/// The assignment that does a Fold into a variable.
ir::Stmt asAssignment(const ir::Stmt &fold);

class ResultsBuilder {
public:
  /// In the code of a thread, `rank` is its iteration's place in source order, among `count`.
  ResultsBuilder(const ir::Nest &nest, ir::Expr rank, ir::Expr count, ir::SiteIR &site);

  /// What a thread does for one of the nest's Reduces into a variable. Its body must be lowered.
  [[nodiscard]] ir::Body lower(const ir::Stmt &reduce) const;

  ir::Results results;

private:
  ir::Results::Member addMember(ir::Expr own, ir::Expr identity);
  void addFold(const ir::Stmt &fold);
  void addChoice(const ir::Stmt &reduce);
  void addRestart(const ir::Stmt &extremum);
  [[nodiscard]] ir::Expr entryOf(const ir::Results::Member &member) const;

  const ir::Nest &nest;
  ir::Expr rank;
  ir::Expr count;
  ir::SiteIR &site;
  /// By a Reduce's target: the members with its rank and with whether it has met a NaN ...
  ir::ExprMap ranks;
  ir::ExprMap metNaN;
  /// ... and the cell for what it is compared with.
  ir::ExprMap candidates;
};

} // namespace looplift::gpu
