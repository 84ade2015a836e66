#include "plan/Runs.h"

#include "ir/Address.h"

#include <algorithm>

namespace looplift::plan {
namespace {

using namespace ir;

constexpr std::size_t LongRun = 16;

/// A statement that can run between nests without the host waiting for the device.
bool canJoin(const SiteMaker &maker, const Sequence &sequence, std::size_t at, bool &stores) {
  const Statement &statement = sequence.statements[at];
  if (statement.kind != Statement::Kind::Simple || !statement.span)
    return false;
  const Attempt planned = maker.attempt(sequence, at, 1);
  if (!planned.plan || !planned.loops.empty() || planned.plan->hasResults() ||
      planned.plan->isSurveyed())
    return false;
  const Division &division = planned.plan->division;
  stores = !division.parts.empty();
  return std::ranges::none_of(
             division.outputs,
             [](const Output &output) { return output.target->type == Type::Pointer; }) &&
         std::ranges::none_of(division.before, [](const Definition &definition) {
           return anyOf(definition.value, [](Expr part) {
             return part->op == Op::Load && part->type != Type::Pointer && hasSubscript(part[0]);
           });
         });
}

std::size_t lastOfRun(const SiteMaker &maker, const Sequence &sequence,
                      const std::vector<Site *> &singles, std::size_t first) {
  std::size_t last = first;
  for (std::size_t at = first + 1; at < singles.size() && !sequence.statements[at].labelled; ++at) {
    bool stores = true;
    if ((singles[last] && singles[last]->plan.hasResults()) ||
        (!singles[at] && !canJoin(maker, sequence, at, stores)))
      break;
    last = stores ? at : last;
  }
  return last;
}

} // namespace

std::vector<Site> sitesForRuns(const SiteMaker &maker, const Sequence &sequence,
                               const std::vector<Site *> &singles, unsigned depth) {
  std::vector<Site> runs;
  for (std::size_t first = 0; first < singles.size(); ++first) {
    const std::size_t last = singles[first] ? lastOfRun(maker, sequence, singles, first) : first;
    if (last == first)
      continue;
    if (Attempt planned = maker.attempt(sequence, first, last - first + 1);
        planned.plan && !planned.plan->isSurveyed())
      runs.push_back(maker.siteFor(Site::Kind::Enclosing, sequence.statements[first],
                                   sequence.statements[last], std::move(planned), depth));
    for (std::size_t at = first; at <= last && last - first >= LongRun; ++at)
      if (singles[at])
        singles[at]->rare = true;
    first = last;
  }
  return runs;
}

} // namespace looplift::plan
