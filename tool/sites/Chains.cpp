#include "sites/Chains.h"

#include "sites/LoopDepth.h"

#include <llvm/ADT/STLExtras.h>

namespace looplift::sites {
namespace {

using namespace ir;

constexpr std::size_t NestsOfLaunch = 3;
constexpr std::size_t MostStatements = 32;

/// Whether it calls functions with loops, of which none lies within another.
bool callsSingleLoops(const Statement &statement, const Outline &outline) {
  unsigned deepest = 0;
  for (const std::size_t callee : statement.callees)
    for (const Statement &inner : outline[callee].body.statements)
      deepest = std::max(deepest, loopsWithin(inner));
  return statement.kind == Statement::Kind::Simple && deepest == 1;
}

bool isSingleLoop(const NestPtr &nest) {
  const Loops loops = parallelLoopsOf(*nest);
  return loops.size() == 1 && isBox(*nest) && !hasLoop(loops[0]->body);
}

bool fusesWell(const SiteIR &plan) {
  const Nests nests = plan.nests();
  return !plan.hasResults() && llvm::all_of(nests, isSingleLoop) && !plan.launches.empty() &&
         NestsOfLaunch * plan.launches.size() <= nests.size();
}

} // namespace

std::vector<Site> sitesForChains(const SiteMaker &maker, const Outline &outline,
                                 const Sequence &sequence, const std::vector<bool> &launching,
                                 std::vector<Site *> &singles, unsigned depth) {
  const std::vector<Statement> &statements = sequence.statements;
  const auto isLink = [&](std::size_t at) {
    const Statement &statement = statements[at];
    return statement.span && statement.workSpaces.empty() && statement.calleeSpaces.empty() &&
           (launching[at] ? loopsWithin(statement) == 1 : callsSingleLoops(statement, outline));
  };
  std::vector<Site> chains;
  for (std::size_t first = 0; first < statements.size(); ++first) {
    if (!launching[first] || !isLink(first))
      continue;
    std::size_t end = first + 1;
    while (end < statements.size() && end - first < MostStatements && isLink(end) &&
           !statements[end].labelled && statements[end].byTeam == statements[first].byTeam)
      ++end;
    const std::span own = std::span(singles).subspan(first, end - first);
    Attempt planned = own.size() > 1 && llvm::is_contained(own, nullptr)
                          ? maker.attempt(sequence, first, own.size())
                          : Attempt();
    if (planned.plan && fusesWell(*planned.plan)) {
      chains.push_back(maker.siteFor(Site::Kind::Enclosing, statements[first], statements[end - 1],
                                     std::move(planned), depth));
      std::ranges::fill(own, nullptr);
    }
    first = end - 1;
  }
  return chains;
}

} // namespace looplift::sites
