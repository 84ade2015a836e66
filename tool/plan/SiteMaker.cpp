#include "plan/SiteMaker.h"

#include "ir/Effort.h"
#include "normalize/Normalize.h"

namespace looplift::plan {
namespace {

using namespace ir;

/// For each statement of a site: a few seconds.
constexpr std::int64_t MostSteps = 60'000'000;

void addNestLines(const Statement &statement, std::set<Line> &into) {
  if (statement.isNest())
    into.emplace(statement.where.file, statement.where.line);
  for (const Sequence &child : statement.children)
    for (const Statement &inner : child.statements)
      addNestLines(inner, into);
}

} // namespace

Attempt SiteMaker::attempt(const Sequence &sequence, std::size_t first, std::size_t count) const {
  Attempt result;
  Lowered lowered = sequence.lower(first, count);
  if (auto *refusal = std::get_if<Refusal>(&lowered))
    return {.refusal = *refusal};
  Region &region = result.region.emplace(std::get<Region>(std::move(lowered)));
  forEachStmt(region.body, [&](const Stmt &stmt) {
    if (isLoop(stmt))
      result.loops.emplace(stmt.where.file, stmt.where.line);
  });
  try {
    const Allowance allowance(MostSteps * static_cast<std::int64_t>(count));
    normalize::normalize(region);
    OrRefusal<SitePlan> planned = planSite(region, *options);
    if (auto *refusal = std::get_if<Refusal>(&planned))
      result.refusal = *refusal;
    else
      result.plan = std::get<SitePlan>(std::move(planned));
  } catch (const Exhausted &) {
    return {.refusal = Refusal{Reason::Limit, sequence.statements[first].where,
                               "it takes too much work to analyse"},
            .exhausted = true};
  }
  return result;
}

Site SiteMaker::siteFor(Site::Kind kind, const Statement &first, const Statement &last,
                        Attempt planned, unsigned depth) const {
  std::set<Line> own;
  addNestLines(first, own);
  std::erase_if(planned.loops, [&](const Line &line) { return own.contains(line); });
  return {kind,
          function,
          {first.span->begin, last.span->end},
          {first.where, last.endLine},
          std::move(*planned.plan),
          planned.region->layoutChecks,
          planned.refusal,
          std::move(planned.loops),
          depth,
          first.byTeam};
}

} // namespace looplift::plan
