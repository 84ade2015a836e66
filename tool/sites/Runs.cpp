#include "sites/Runs.h"

#include "analysis/Variance.h"
#include "ir/Address.h"
#include "ir/site/Checks.h"
#include "ir/site/Guesses.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <span>

namespace looplift::sites {
namespace {

using namespace ir;

constexpr std::size_t LongRun = 16;
constexpr std::size_t MostKeptSums = 6;

/// A statement that can run between nests without the host waiting for the device.
bool canJoin(const SiteMaker &maker, const Sequence &sequence, std::size_t at, bool &stores) {
  const Statement &statement = sequence.statements[at];
  if (statement.kind != Statement::Kind::Simple || !statement.span)
    return false;
  const Attempt planned = maker.attempt(sequence, at, 1);
  if (!planned.plan || !planned.loops.empty() || planned.plan->hasResults() ||
      !isBoundedAhead(*planned.plan))
    return false;
  stores = !planned.plan->launches.empty();
  return std::ranges::none_of(
             planned.plan->outputs,
             [](const Output &output) { return output.target->type == Type::Pointer; }) &&
         std::ranges::none_of(planned.plan->before, [](const Definition &definition) {
           return anyOf(definition.value, [](Expr part) {
             return part->op == Op::Load && part->type != Type::Pointer && hasSubscript(part[0]);
           });
         });
}

/// The run goes on from `first`, and ends at the next nest with results.
std::size_t lastOfRun(const SiteMaker &maker, const Sequence &sequence,
                      const std::vector<Site *> &singles, std::size_t first) {
  std::size_t last = first;
  const auto checks = [&](std::size_t at) { return singles[at] && isChecked(singles[at]->plan); };
  for (std::size_t at = first + 1; at < singles.size() && !sequence.statements[at].labelled; ++at) {
    bool stores = true;
    // A run would have to keep copies of all that it writes before a check.
    if ((checks(at) && !checks(last)) ||
        (last != first && singles[last] && singles[last]->plan.hasResults()) ||
        (!singles[at] && !canJoin(maker, sequence, at, stores)))
      break;
    last = stores ? at : last;
  }
  return last;
}

std::size_t keptIn(const Attempt &run) { return run.plan ? run.plan->keptSums.size() : 0; }

bool isAllBoxes(const NestPtr &nest) {
  const analysis::Variance variance(nest->body);
  bool boxes = true;
  forEachStmt(nest->body, [&](const Stmt &stmt) {
    boxes =
        boxes && (!isLoop(stmt) || (stmt.kind == Stmt::Kind::For && variance.isRectangular(stmt)));
  });
  return boxes;
}

/// Fields change in every step, and would outdate its findings.
bool readsFields(const Inspector &inspector) {
  bool reads = false;
  forEachStmt(inspector.body, [&](const Stmt &stmt) {
    for (const Expr operand : operandsOf(stmt))
      reads = reads ||
              anyOf(operand, [](Expr part) { return part->op == Op::Load && isFloat(part->type); });
  });
  return reads;
}

bool looksUp(const Site *single) { return single != nullptr && prefersInspector(single->plan); }

/// Without a plan unless intervals give the footprints, or inspectors whose findings can last.
Attempt attemptRun(const SiteMaker &maker, const Sequence &sequence,
                   const std::vector<Site *> &singles, std::size_t first, std::size_t last) {
  const std::size_t count = last - first + 1;
  if (llvm::none_of(llvm::ArrayRef(singles).slice(first, count), looksUp)) {
    Attempt planned = maker.attempt(sequence, first, count);
    return planned.plan && isBoundedAhead(*planned.plan) ? std::move(planned) : Attempt();
  }
  Attempt planned = maker.yielding().attempt(sequence, first, count);
  return planned.plan && guessedArrays(*planned.plan).empty() && !isChecked(*planned.plan) &&
                 llvm::none_of(planned.plan->premises.inspectors, readsFields)
             ? std::move(planned)
             : Attempt();
}

} // namespace

bool onlyLooksUp(const SiteIR &plan) {
  // What stands in for an inspector is a guess, or all of a vector.
  const auto storesByList = [](const Touch &touch) {
    return touch.writes && touch.coarse && (touch.guessed || touch.certain);
  };
  return seldomGuesses(plan) && !plan.fallsBackTo && llvm::all_of(plan.nests(), isAllBoxes) &&
         llvm::none_of(plan.premises.touches, storesByList);
}

std::vector<Site> sitesForRuns(const SiteMaker &maker, const Sequence &sequence,
                               std::vector<Site *> singles, unsigned depth) {
  std::vector<Site> runs;
  for (std::size_t first = 0; first < singles.size();) {
    if (!singles[first]) {
      ++first;
      continue;
    }
    const auto endsInResults = [&](std::size_t at) {
      return singles[at] && singles[at]->plan.hasResults();
    };
    const auto attempt = [&](std::size_t last) {
      return attemptRun(maker, sequence, singles, first, last);
    };
    std::size_t last = endsInResults(first) ? first : lastOfRun(maker, sequence, singles, first);
    Attempt planned = last == first ? Attempt() : attempt(last);
    // If the run itself writes an index, the nests between its lookups may still be fused.
    if (const auto own = std::span(singles).subspan(first, last - first + 1);
        last > first && !planned.plan && llvm::any_of(own, looksUp)) {
      std::ranges::replace_if(own, looksUp, nullptr);
      continue;
    }
    // The host waits for results at the end of a site, so only nests that use them follow them.
    while (endsInResults(last) && keptIn(planned) < MostKeptSums) {
      const std::size_t further = lastOfRun(maker, sequence, singles, last);
      Attempt longer = further == last ? Attempt() : attempt(further);
      if (keptIn(longer) <= keptIn(planned))
        break;
      planned = std::move(longer);
      last = further;
    }
    // What the run falls back to is not worth the time to compile pipelines.
    for (std::size_t at = first; at <= last && planned.plan; ++at)
      if (singles[at])
        singles[at]->plan.steps.clear();
    if (planned.plan)
      runs.push_back(maker.siteFor(Site::Kind::Enclosing, sequence.statements[first],
                                   sequence.statements[last], std::move(planned), depth));
    for (std::size_t at = first; at <= last && last - first >= LongRun; ++at)
      if (singles[at])
        singles[at]->makeRare();
    first = last + 1;
  }
  return runs;
}

} // namespace looplift::sites
