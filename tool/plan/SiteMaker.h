// Takes statements of one function through lowering, normalising and planning, to see whether
// they can be a site. Which statements to try is for Sites.h and Runs.h.
#pragma once

#include "ir/Effort.h"
#include "plan/Sites.h"

namespace looplift::plan {

/// Statements, lowered and planned as far as that goes.
struct Attempt {
  std::optional<ir::Region> region;
  std::optional<SitePlan> plan;
  std::optional<ir::Refusal> refusal;
  std::set<Line> loops;
  ir::Effort effort;
};

class SiteMaker {
public:
  SiteMaker(const ir::Function &function, const Options &options)
      : function(&function), options(&options) {}

  [[nodiscard]] Attempt attempt(const ir::Sequence &sequence, std::size_t first,
                                std::size_t count) const;
  /// For the statements within one that has been tried. They get fewer steps if it took very many.
  [[nodiscard]] SiteMaker within(const Attempt &outer) const;
  /// For a region that stays on the host; see planHostGuard.
  [[nodiscard]] std::optional<SitePlan> hostGuardFor(const ir::Region &region) const;
  /// The attempt must have a plan.
  [[nodiscard]] Site siteFor(Site::Kind kind, const ir::Statement &first, const ir::Statement &last,
                             Attempt planned, unsigned depth) const;

private:
  [[nodiscard]] std::int64_t stepsPerStatement() const;

  const ir::Function *function;
  const Options *options;
  /// On the statements round the present ones.
  std::int64_t spent = 0;
};

} // namespace looplift::plan
