// Takes statements of one function through lowering, normalising and the passes, to see whether
// they can be a site. Which statements to try is for Sites.h and Runs.h.
#pragma once

#include "ir/Effort.h"
#include "sites/Site.h"
#include "transform/Pass.h"

namespace looplift::sites {

/// What all the sites of a program are planned with.
struct Planner {
  std::span<const transform::Pass> passes;
  const ir::Options &options;
  const ir::Target &target;
  /// What --dump names.
  std::string_view dump;
};

/// Statements, lowered and planned as far as that goes.
struct Attempt {
  std::optional<ir::Region> region;
  std::optional<ir::SiteIR> plan;
  std::optional<ir::Refusal> refusal;
  std::set<Line> loops;
  ir::Effort effort;
  /// It has had the steps of so many statements.
  std::int64_t shares = 1;
  /// As in Site.
  std::string precondition;
};

class SiteMaker {
public:
  /// The arena must be in scope whenever it is used. It adds to `dump`.
  SiteMaker(const ir::Function &function, const Planner &planner, std::shared_ptr<ir::Arena> arena,
            std::string &dump)
      : function(&function), planner(&planner), arena(std::move(arena)), dump(&dump) {}

  /// `change` is given the region as it was lowered.
  [[nodiscard]] Attempt attempt(const ir::Sequence &sequence, std::size_t first, std::size_t count,
                                llvm::function_ref<void(ir::Region &)> change = {}) const;
  /// For the statements within one that has been tried. They get fewer steps if it took very many.
  [[nodiscard]] SiteMaker within(const Attempt &outer) const;
  /// For a run that yields to its nests' own sites if its lists keep changing, and so need not
  /// guess.
  [[nodiscard]] SiteMaker yielding() const;
  /// For a region that stays on the host: its footprints, if they are boxes.
  [[nodiscard]] std::optional<ir::SiteIR> hostGuardFor(const ir::Region &region) const;
  /// The attempt must have a plan.
  [[nodiscard]] Site siteFor(Site::Kind kind, const ir::Statement &first, const ir::Statement &last,
                             Attempt planned, unsigned depth) const;

private:
  [[nodiscard]] Attempt attemptWith(ir::LargeArrays largeArrays, const ir::Sequence &sequence,
                                    std::size_t first, std::size_t count,
                                    llvm::function_ref<void(ir::Region &)> change) const;
  /// For a region that has been refused. It takes the form that succeeds, if one does.
  [[nodiscard]] ir::OrRefusal<ir::SiteIR> planWithoutExits(ir::Region &region, ir::Refusal refusal,
                                                           const std::string &heading) const;
  /// Likewise.
  [[nodiscard]] ir::OrRefusal<ir::SiteIR> planUsualCase(ir::Region &region, ir::Refusal refusal,
                                                        const std::string &heading) const;
  [[nodiscard]] std::int64_t stepsPerStatement() const;
  [[nodiscard]] ir::OrRefusal<ir::SiteIR> plan(const ir::Region &region, transform::Purpose purpose,
                                               const std::string &heading,
                                               ir::Owning owning = ir::Owning::Inspected) const;
  void addFallback(const ir::Region &region, ir::SiteIR &first) const;

  const ir::Function *function;
  const Planner *planner;
  std::shared_ptr<ir::Arena> arena;
  std::string *dump;
  /// On the statements round the present ones.
  std::int64_t spent = 0;
  std::optional<ir::Owning> fallsBackTo;
};

} // namespace looplift::sites
