#include "sites/Sites.h"

#include "analysis/Work.h"
#include "ir/Parallel.h"
#include "ir/site/Guesses.h"
#include "sites/Causes.h"
#include "sites/Chains.h"
#include "sites/Exclusion.h"
#include "sites/FewResults.h"
#include "sites/FreshVectors.h"
#include "sites/LoopDepth.h"
#include "sites/OneArray.h"
#include "sites/Packing.h"
#include "sites/Runs.h"
#include "sites/Verdicts.h"
#include "sites/WorkSpaces.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include <algorithm>

namespace looplift::sites {
namespace {

using namespace ir;

bool holdsOneLoop(const Statement &nest) {
  return nest.children.size() == 1 && nest.children[0].statements.size() == 1 &&
         nest.children[0].statements[0].kind == Statement::Kind::Loop;
}

bool canHoldSites(const Function &function) {
  return function.instantiations == 1 || !function.selector.empty();
}

double mostThreads(const SiteIR &plan) {
  double most = 0;
  for (const NestPtr &nest : plan.nests())
    most = std::max(most, analysis::guessIterations(parallelLoopsOf(*nest)));
  return most;
}

bool isOutermost(const Stmt &loop, const Body &body) {
  return std::ranges::any_of(body, [&](const Stmt &stmt) {
    return &stmt == &loop || (stmt.kind != Stmt::Kind::For &&
                              (isOutermost(loop, stmt.body) || isOutermost(loop, stmt.otherwise)));
  });
}

/// A copy or a fill.
bool onlyMoves(const SiteIR &plan) {
  bool moves = !plan.hasResults();
  ExprSet computed;
  for (const NestPtr &nest : plan.nests())
    forEachStmt(nest->body, [&](const Stmt &stmt) {
      const bool copies = stmt.kind == Stmt::Kind::Assign && !computed.contains(stmt.value) &&
                          (stmt.value->op == Op::Load || stmt.value->operands.empty());
      if (stmt.kind == Stmt::Kind::Assign && !copies)
        computed.insert(stmt.target);
      moves = moves && (!isStore(stmt) || copies);
    });
  return moves;
}

/// The loop that gives a row its first values after `malloc`, which is no work for a device.
bool fillsOneRow(const Site &site) {
  const bool moves = onlyMoves(site.plan);
  return !site.plan.hasResults() &&
         std::ranges::all_of(site.plan.nests(), [&](const NestPtr &nest) {
           int loops = 0;
           bool fills = true;
           forEachStmt(nest->body, [&](const Stmt &stmt) {
             loops += stmt.kind == Stmt::Kind::For;
             fills = fills && stmt.kind != Stmt::Kind::Reduce &&
                     std::ranges::none_of(operandsOf(stmt), hasLoad) &&
                     (!isStore(stmt) || moves || bufferOf(stmt.target).rows > 0);
           });
           return loops == 1 && fills;
         });
}

/// What loops that print, read or allocate are refused for.
bool isOfHousekeeping(Reason reason) {
  return reason == Reason::CallWithEffects || reason == Reason::UnsupportedConstruct;
}

/// What was chosen for a statement and all within it.
struct Choice {
  std::vector<Site> sites;
  std::vector<Refused> refused;
  /// The most threads of a site that launches.
  double threads = 0;
  /// Each shares its text with one of the sites: see OneArray.h.
  std::vector<Site> seconds;

  void add(Choice other) {
    std::ranges::move(other.seconds, std::back_inserter(seconds));
    std::ranges::move(other.sites, std::back_inserter(sites));
    std::ranges::move(other.refused, std::back_inserter(refused));
    threads = std::max(threads, other.threads);
  }

  /// Whether it has nests, and all launch and leave no results.
  [[nodiscard]] bool onlyStores() const {
    return threads > 0 && refused.empty() && llvm::none_of(sites, [](const Site &site) {
             return site.kind == Site::Kind::HostOnly || site.plan.hasResults();
           });
  }

  /// Null unless one site, which can be fused with others, is the whole statement.
  Site *soleSite(const Statement &statement) {
    const bool sole = sites.size() == 1 && sites[0].kind == Site::Kind::Single &&
                      sites[0].span == statement.span &&
                      (isBoundedAhead(sites[0].plan) || onlyLooksUp(sites[0].plan)) &&
                      !sites[0].plan.speculation.horizon && sites[0].plan.ownerTables.empty();
    return sole ? sites.data() : nullptr;
  }
};

/// The work spaces that must stay on the host, each with a loop that keeps it there.
using HeldSpaces = std::map<unsigned, Location>;

class Chooser {
public:
  Chooser(const Outline &outline, const Function &function, const Planner &planner,
          const HeldSpaces &held, SiteMaker maker)
      : outline(outline), function(function), options(planner.options), held(held),
        fewestThreads(planner.target.fewestThreads), maker(std::move(maker)) {}

  Choice choose(const Sequence &sequence, unsigned depth) {
    std::vector<Choice> choices;
    for (std::size_t at = 0; at < sequence.statements.size(); ++at)
      choices.push_back(choose(sequence, at, depth));
    std::vector<Site *> singles;
    for (auto [choice, statement] : llvm::zip(choices, sequence.statements))
      singles.push_back(choice.soleSite(statement));
    for (const auto [at, own] : llvm::enumerate(singles))
      if (own != nullptr && choices[at].seconds.empty())
        refillFreshVectors(maker, sequence, at, *own);
    Choice all = chooseForLifetimes(sequence, choices, singles, depth);
    const bool fuses = !options.disabled.contains("fusion");
    // A call's nests would launch with a chain, whatever the options say of them.
    if (fuses && all.sites.empty() && options.skip.empty() && options.only.empty()) {
      std::vector<bool> launching;
      std::ranges::transform(choices, std::back_inserter(launching), &Choice::onlyStores);
      all.add({.sites = sitesForChains(maker, outline, sequence, launching, singles, depth)});
    }
    if (fuses)
      all.add({.sites = sitesForRuns(maker, sequence, singles, depth)});
    for (Choice &choice : choices)
      all.add(std::move(choice));
    return all;
  }

private:
  /// Loops that cannot launch one by one, since they share work space, may launch all or none.
  Choice chooseForLifetimes(const Sequence &sequence, std::vector<Choice> &choices,
                            std::vector<Site *> &singles, unsigned depth) {
    std::map<std::size_t, std::size_t> spans;
    for (const auto &[number, life] : sequence.lifetimes)
      if (life.first < life.second && held.contains(number))
        spans[life.first] = std::max(spans[life.first], life.second);
    Choice all;
    for (auto span = spans.begin(); span != spans.end();) {
      auto [first, last] = *span;
      for (; span != spans.end() && span->first <= last; ++span)
        last = std::max(last, span->second);
      const auto run = llvm::ArrayRef(sequence.statements).slice(first, last - first + 1);
      const auto isExcluded = [&](const Statement &each) {
        return each.isNest() && exclusion(each);
      };
      Attempt planned =
          llvm::any_of(run, isExcluded) ? Attempt() : maker.attempt(sequence, first, run.size());
      if (!planned.plan || mostThreads(*planned.plan) < fewestThreads)
        continue;
      all.add(single(maker.siteFor(Site::Kind::Enclosing, run.front(), run.back(),
                                   std::move(planned), depth)));
      for (std::size_t at = first; at <= last; ++at) {
        singles[at] = nullptr;
        choices[at].refused.clear();
      }
    }
    return all;
  }

  Choice chooseWithin(const Statement &statement, unsigned depth) {
    Choice inner;
    for (const Sequence &child : statement.children)
      inner.add(choose(child, depth + (statement.kind == Statement::Kind::Loop ? 1 : 0)));
    return inner;
  }

  Choice choose(const Sequence &sequence, std::size_t at, unsigned depth) {
    const Statement &statement = sequence.statements[at];
    if (statement.form == SiteForm::Copy)
      return chooseForCopy(sequence, at, depth);
    if (statement.isNest())
      return chooseForNest(sequence, at, depth);
    const bool callsNameless = std::ranges::any_of(
        statement.callees, [&](std::size_t callee) { return !canHoldSites(outline[callee]); });
    if ((callsNameless && statement.span && canHoldSites(function)) || spansHeldSpace(statement))
      if (Attempt planned = maker.attempt(sequence, at, 1);
          planned.plan && mostThreads(*planned.plan) >= fewestThreads)
        return single(
            maker.siteFor(Site::Kind::Enclosing, statement, statement, std::move(planned), depth));
    return chooseWithin(statement, depth);
  }

  /// The copy of a vector has no bearing on the loops round it. In another instantiation, its text
  /// might be no vector.
  Choice chooseForCopy(const Sequence &sequence, std::size_t at, unsigned depth) {
    const Statement &copy = sequence.statements[at];
    Attempt planned =
        exclusion(copy) || function.instantiations > 1 ? Attempt() : maker.attempt(sequence, at, 1);
    Choice choice;
    if (planned.plan)
      choice.sites.push_back(
          maker.siteFor(Site::Kind::Follower, copy, copy, std::move(planned), depth));
    return choice;
  }

  /// Whether it is a call within which a work space lives that no loop may launch with alone.
  [[nodiscard]] bool spansHeldSpace(const Statement &call) const {
    const auto isHeld = [&](unsigned number) { return held.contains(number); };
    return call.byTeam && llvm::any_of(call.calleeSpaces, isHeld) && !exclusion(call);
  }

  static Choice single(Site site) {
    Choice choice{.threads = site.kind == Site::Kind::Follower ? 1 : mostThreads(site.plan)};
    choice.sites.push_back(std::move(site));
    return choice;
  }

  [[nodiscard]] std::optional<Refusal> exclusion(const Statement &nest) const {
    if (std::optional<Refusal> excluded = exclusionOf(nest.where, nest.endLine, options))
      return excluded;
    if (!nest.span)
      return Refusal{Reason::Uneditable, nest.where, "no call can be put in front of it"};
    if (!canHoldSites(function))
      return Refusal{Reason::Uneditable, nest.where,
                     fmt::format("the instantiations of '{}' cannot be told apart", function.name)};
    return std::nullopt;
  }

  [[nodiscard]] std::optional<Refusal> heldWorkSpace(const Statement &nest) const {
    for (const unsigned number : nest.workSpaces)
      if (const auto other = held.find(number); other != held.end() && other->second != nest.where)
        return Refusal{Reason::ParallelRegion, nest.where,
                       fmt::format("its threads' work space is used on the host too, at line {}",
                                   other->second.line)};
    return std::nullopt;
  }

  /// Whether the loop itself has threads, so that nothing within it could do better.
  [[nodiscard]] bool isThreaded(const SiteIR &plan) const {
    return std::ranges::any_of(plan.nests(), [&](const NestPtr &nest) {
      const Loops loops = parallelLoopsOf(*nest);
      return !loops.empty() && !onlyPrepares(*nest) && isOutermost(*loops[0], nest->body) &&
             (analysis::guessTrips(*loops[0]) >= fewestThreads || loops.size() > 1);
    });
  }

  /// Whether the plan beats running the loop on the host, round the sites within it.
  static bool beats(const SiteIR &plan, const Choice &inner) {
    const auto waves = [](const Site &site) { return site.plan.hasWaves(); };
    return std::ranges::count(inner.sites, Site::Kind::Single, &Site::kind) == 0 ||
           (plan.hasWaves() && std::ranges::any_of(inner.sites, waves)) ||
           mostThreads(plan) * (plan.hasWaves() ? 1 : 4) > inner.threads;
  }

  /// Gives a refused loop its verdict, unless it only encloses nests that have their own.
  void blame(const Statement &nest, const Attempt &planned, unsigned depth, Choice &inner) const {
    const Reason reason = planned.refusal->reason;
    const bool sweeps = planned.region ? !isTimeLoop(nest, *planned.region)
                                       : holdsOneLoop(nest) && reason != Reason::CallWithEffects;
    Refused own{{.where = nest.where,
                 .endLine = nest.endLine,
                 .function = function.name,
                 .refusal = planned.refusal,
                 .depth = depth + loopsWithin(nest),
                 .computes = nest.computes || !isOfHousekeeping(reason)},
                &nest,
                inner.refused,
                sweeps && reason != Reason::Skipped && reason != Reason::TooSmall,
                describeTrips(nest, planned.region),
                inner.threads > 0};
    // The loops within an OpenMP loop have no cause but that.
    const bool isConstruct = std::ranges::all_of(inner.refused, [&](const Refused &each) {
      const Refusal &why = *each.verdict.refusal;
      return why.reason == Reason::ParallelRegion && why.where.line <= nest.where.line;
    });
    if (inner.threads > 0) {
      if (own.sweeps)
        inner.refused.insert(inner.refused.begin(), std::move(own));
    } else if (isConstruct || (planned.region ? sweeps : inner.refused.size() < 2)) {
      inner.refused = {std::move(own)};
    }
  }

  Choice chooseForNest(const Sequence &sequence, std::size_t at, unsigned depth) {
    const Statement &nest = sequence.statements[at];
    std::optional<Refusal> excluded = exclusion(nest);
    excluded = excluded ? excluded : heldWorkSpace(nest);
    Attempt planned = excluded ? Attempt{.refusal = excluded} : maker.attempt(sequence, at, 1);
    if (planned.plan && mostThreads(*planned.plan) < fewestThreads) {
      planned.refusal = whyFewThreads(nest, *planned.region, *planned.plan);
      planned.plan.reset();
    }
    const bool threaded = planned.plan && isThreaded(*planned.plan);
    const bool mayBeFew = threaded && !nest.byTeam && mayHaveFewResults(*planned.plan);
    const bool repeats = planned.plan && threadsOnlyRepeat(nest, *planned.region, *planned.plan);
    const bool settled = threaded && !planned.plan->isDoubtful && !mayBeFew && !repeats;
    const llvm::SaveAndRestore deeper(maker, maker.within(planned));
    // A loop that is all of the body would run out of steps as well.
    const bool hopeless = planned.effort.exhausted && holdsOneLoop(nest);
    Choice inner = settled || hopeless ? Choice() : chooseWithin(nest, depth);
    if (repeats && inner.threads > 0)
      return inner;
    if (planned.plan && (settled || mayBeFew || beats(*planned.plan, inner))) {
      // If its arrays turn out to overlap, the nests within may still run, one by one.
      const bool encloses = inner.threads > 0 && !planned.plan->hasWaves();
      const Site::Kind alone = nest.kind == Statement::Kind::BulkCall && onlyMoves(*planned.plan)
                                   ? Site::Kind::Follower
                                   : Site::Kind::Single;
      std::optional<Attempt> second;
      if (!encloses && function.instantiations == 1 && !nest.byTeam)
        second = attemptWithOneArray(maker, sequence, at, planned);
      Choice whole = single(maker.siteFor(encloses ? Site::Kind::Enclosing : alone, nest, nest,
                                          std::move(planned), depth));
      if (second)
        whole.seconds.push_back(maker.siteFor(alone, nest, nest, std::move(*second), depth));
      if (encloses) {
        whole.sites[0].yieldsBelow = fewestThreads;
        for (Site &site : inner.sites)
          if (threaded && site.kind != Site::Kind::HostOnly &&
              whole.sites[0].plan.ownerTables.empty())
            site.makeRare();
        whole.add({.sites = std::move(inner.sites), .seconds = std::move(inner.seconds)});
      }
      return whole;
    }
    if (!planned.region && std::ranges::all_of(inner.sites, fillsOneRow))
      for (Site &site : inner.sites)
        site.kind = site.kind == Site::Kind::Single ? Site::Kind::Follower : site.kind;
    if (!planned.refusal)
      return inner;
    if (nest.kind == Statement::Kind::Loop ||
        (nest.computes && planned.refusal->reason != Reason::TooSmall))
      blame(nest, planned, depth, inner);
    if (inner.threads > 0 || std::ranges::count(inner.sites, SiteForm::Copy, &Site::form) > 0)
      return inner;
    const bool tiny = planned.refusal->reason == Reason::TooSmall && nest.children.empty();
    // One thread's footprints are not those of its team.
    const bool differs = nest.byTeam || !nest.workSpaces.empty();
    planned.plan =
        planned.region && !tiny && !differs ? maker.hostGuardFor(*planned.region) : std::nullopt;
    if (planned.plan) {
      inner.sites.clear();
      inner.sites.push_back(
          maker.siteFor(Site::Kind::HostOnly, nest, nest, std::move(planned), depth));
    }
    return inner;
  }

  const Outline &outline;
  const Function &function;
  const Options &options;
  const HeldSpaces &held;
  double fewestThreads;
  SiteMaker maker;
};

/// Text that calls a function with sites of its own may find its data on the device again.
void settleCoverage(std::vector<Site> &sites, const Outline &outline, const Target &target) {
  std::set<Line> launching;
  std::set<std::size_t> launchers;
  std::map<Span, unsigned> sharing;
  for (const Site &site : sites) {
    ++sharing[site.span];
    if (site.kind == Site::Kind::HostOnly)
      continue;
    launchers.insert(site.function - outline.data());
    for (const NestPtr &nest : site.plan.nests())
      for (const NestName &name : namesOf(*nest))
        launching.emplace(name.where.file, name.where.line);
  }
  for (Site &site : sites) {
    site.coversText =
        site.kind != Site::Kind::Enclosing && !site.omitsLoads &&
        sharing[site.span] == site.function->instantiations &&
        std::ranges::none_of(site.calledLoops,
                             [&](const Line &line) { return launching.contains(line); }) &&
        std::ranges::none_of(site.callees,
                             [&](std::size_t callee) { return launchers.contains(callee); });
    if (site.kind == Site::Kind::Single && !site.coversText && site.function->instantiations == 1) {
      site.kind = Site::Kind::Enclosing;
      site.yieldsBelow = target.fewestThreads;
    }
  }
  // Runs that differ between instantiations could overlap in the text that they share.
  std::erase_if(sites, [&](const Site &site) {
    return site.kind == Site::Kind::HostOnly
               ? !site.coversText
               : site.kind == Site::Kind::Enclosing && site.plan.nests().size() > 1 &&
                     sharing[site.span] != site.function->instantiations;
  });
}

/// Each is of the kind that the first site for its text has come to be.
void addSeconds(std::vector<Site> &sites, std::vector<Site> seconds) {
  for (Site &second : seconds) {
    const auto first = std::ranges::find(sites, second.span, &Site::span);
    if (first == sites.end() || first->precondition.empty())
      continue;
    second.kind = first->kind;
    second.coversText = first->coversText;
    second.yieldsBelow = first->yieldsBelow;
    sites.insert(first + 1, std::move(second));
  }
}

void nameSites(std::vector<Site> &sites) {
  std::map<std::string, unsigned> uses;
  for (Site &site : sites) {
    std::string stem = site.function->name;
    std::erase_if(stem,
                  [](unsigned char letter) { return !std::isalnum(letter) && letter != '_'; });
    site.name = fmt::format("looplift_{}_{}", stem, site.lines.where.line);
    if (site.kind == Site::Kind::Enclosing && !site.yieldsBelow)
      site.name += fmt::format("_to_{}", site.lines.endLine);
    if (const unsigned count = ++uses[site.name]; count > 1)
      site.name += fmt::format("_v{}", count);
  }
}

} // namespace

Sites chooseSites(const Outline &outline, const Planner &planner) {
  const std::vector<unsigned> depths = loopsRoundCalls(outline);
  std::vector<Choice> choices(outline.size());
  std::vector<std::string> dumps(outline.size());
  std::vector<WorkSpaceUse> uses(outline.size());
  HeldSpaces held;
  const auto isHeld = [&](unsigned number) { return held.contains(number); };
  for (auto due = llvm::to_vector(llvm::seq(outline.size())); !due.empty();) {
    forEachInParallel(due.size(), [&](std::size_t turn) {
      const std::size_t at = due[turn];
      const auto arena = std::make_shared<Arena>();
      const Arena::Scope scope(*arena);
      const SiteMaker maker(outline[at], planner, arena, dumps[at]);
      choices[at] =
          Chooser(outline, outline[at], planner, held, maker).choose(outline[at].body, depths[at]);
      uses[at] = workSpacesOf(outline[at], choices[at].sites);
    });
    const std::size_t known = held.size();
    for (const WorkSpaceUse &use : uses)
      held.insert(use.withoutSite.begin(), use.withoutSite.end());
    due.clear();
    for (const auto [at, use] : llvm::enumerate(uses))
      if (held.size() > known && llvm::any_of(use.all, isHeld))
        due.push_back(at);
  }
  Choice all;
  for (Choice &choice : choices)
    all.add(std::move(choice));
  settleCoverage(all.sites, outline, planner.target);
  addSeconds(all.sites, std::move(all.seconds));
  if (std::ranges::all_of(all.sites, [](const Site &site) {
        return site.kind == Site::Kind::HostOnly || site.kind == Site::Kind::Follower;
      }))
    all.sites.clear();
  nameSites(all.sites);
  allowPacking(all.sites, planner.options);
  std::vector<Verdict> verdicts = verdictsOf(all.sites, std::move(all.refused), outline);
  return {std::move(all.sites), std::move(verdicts), llvm::join(dumps, "")};
}

std::string print(const Sites &sites) {
  std::string text;
  for (const Site &site : sites.all)
    text += fmt::format("site {}{}\n{}", site.name,
                        site.kind == Site::Kind::HostOnly ? ", a guard" : "", summarise(site.plan));
  for (const Verdict &verdict : sites.verdicts)
    if (verdict.refusal)
      text += fmt::format("host line {} [{}]: {}\n", verdict.where.line,
                          nameOf(verdict.refusal->reason), verdict.refusal->cause);
  return text;
}

} // namespace looplift::sites
