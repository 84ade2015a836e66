// Takes statements of one function through lowering, normalising and planning, to see whether
// they can be a site. Which statements to try is for Sites.h and Runs.h.
#pragma once

#include "plan/Sites.h"

namespace looplift::plan {

/// Statements, lowered and planned as far as that goes.
struct Attempt {
  std::optional<ir::Region> region;
  std::optional<SitePlan> plan;
  std::optional<ir::Refusal> refusal;
  std::set<Line> loops;
  /// It ran out of steps, as a loop that is all of its body would.
  bool exhausted = false;
};

class SiteMaker {
public:
  SiteMaker(const ir::Function &function, const Options &options)
      : function(&function), options(&options) {}

  [[nodiscard]] Attempt attempt(const ir::Sequence &sequence, std::size_t first,
                                std::size_t count) const;
  /// The attempt must have a plan.
  [[nodiscard]] Site siteFor(Site::Kind kind, const ir::Statement &first, const ir::Statement &last,
                             Attempt planned, unsigned depth) const;

private:
  const ir::Function *function;
  const Options *options;
};

} // namespace looplift::plan
