#include "plan/Sites.h"

#include "plan/LoopDepth.h"
#include "plan/Packing.h"
#include "plan/Runs.h"
#include "plan/Verdicts.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include <algorithm>

namespace looplift::plan {
namespace {

using namespace ir;

bool holdsOneLoop(const Statement &nest) {
  return nest.children.size() == 1 && nest.children[0].statements.size() == 1 &&
         nest.children[0].statements[0].kind == Statement::Kind::Loop;
}

bool canHoldSites(const Function &function) {
  return function.instantiations == 1 || !function.selector.empty();
}

bool matches(const Place &place, const Statement &statement) {
  const std::string &file = statement.where.file;
  return (file == place.file || file.ends_with("/" + place.file)) &&
         (place.line == 0 ||
          (statement.where.line <= place.line && place.line <= statement.endLine));
}

double mostThreads(const SitePlan &plan) {
  double most = 0;
  for (const PiecePtr &piece : plan.pieces)
    most = std::max(most, guessThreads(piece->threads));
  return most;
}

/// A copy or a fill.
bool onlyMoves(const SitePlan &plan) {
  bool moves = !plan.hasResults();
  for (const PiecePtr &piece : plan.pieces)
    forEachStmt(piece->part.body, [&](const Stmt &stmt) {
      moves =
          moves && (!isStore(stmt) || stmt.value->op == Op::Load || stmt.value->operands.empty());
    });
  return moves;
}

bool isWavefront(const PiecePtr &piece) { return piece->solved != nullptr; }

/// The loop that gives a row its first values after `malloc`, which is no work for a device.
bool fillsOneRow(const Site &site) {
  const auto fillsRow = [&](const analysis::Access &access) {
    return access.writes && (!access.rows.empty() || onlyMoves(site.plan));
  };
  return std::ranges::all_of(site.plan.pieces, [&](const PiecePtr &piece) {
    return piece->accesses.loops.size() == 1 && piece->results.empty() &&
           std::ranges::all_of(piece->accesses.all, fillsRow);
  });
}

/// A loop that was not counted is planned as one thread's statement, however long it runs.
Refusal whyFewThreads(const Statement &nest, const Region &region) {
  Refusal refusal{Reason::TooSmall, nest.where, "too few of its iterations can run at once"};
  forEachStmt(region.body, [&](const Stmt &stmt) {
    if (stmt.kind == Stmt::Kind::Loop && stmt.where == nest.where)
      refusal = {Reason::UncountedLoop, nest.where,
                 "the number of iterations is not known when the loop starts"};
  });
  return refusal;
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

  void add(Choice other) {
    std::ranges::move(other.sites, std::back_inserter(sites));
    std::ranges::move(other.refused, std::back_inserter(refused));
    threads = std::max(threads, other.threads);
  }

  /// Null unless one site, which can be fused with others, is the whole statement.
  Site *soleSite(const Statement &statement) {
    const bool sole = sites.size() == 1 && sites[0].kind == Site::Kind::Single &&
                      sites[0].span == statement.span && !sites[0].plan.isSurveyed();
    return sole ? sites.data() : nullptr;
  }
};

class Chooser {
public:
  Chooser(const Outline &outline, const Function &function, const Options &options)
      : outline(outline), function(function), options(options), maker(function, options) {}

  Choice choose(const Sequence &sequence, unsigned depth) {
    std::vector<Choice> choices;
    for (std::size_t at = 0; at < sequence.statements.size(); ++at)
      choices.push_back(choose(sequence, at, depth));
    std::vector<Site *> singles;
    for (auto [choice, statement] : llvm::zip(choices, sequence.statements))
      singles.push_back(choice.soleSite(statement));
    Choice all;
    if (!options.disabled.contains("fusion"))
      all.sites = sitesForRuns(maker, sequence, singles, depth);
    for (Choice &choice : choices)
      all.add(std::move(choice));
    return all;
  }

private:
  Choice chooseWithin(const Statement &statement, unsigned depth) {
    Choice inner;
    for (const Sequence &child : statement.children)
      inner.add(choose(child, depth + (statement.kind == Statement::Kind::Loop ? 1 : 0)));
    return inner;
  }

  Choice choose(const Sequence &sequence, std::size_t at, unsigned depth) {
    const Statement &statement = sequence.statements[at];
    if (statement.isNest())
      return chooseForNest(sequence, at, depth);
    const bool callsNameless = std::ranges::any_of(
        statement.callees, [&](std::size_t callee) { return !canHoldSites(outline[callee]); });
    if (callsNameless && statement.span && canHoldSites(function))
      if (Attempt planned = maker.attempt(sequence, at, 1);
          planned.plan && mostThreads(*planned.plan) >= FewestThreads)
        return single(
            maker.siteFor(Site::Kind::Enclosing, statement, statement, std::move(planned), depth));
    return chooseWithin(statement, depth);
  }

  static Choice single(Site site) {
    Choice choice{.threads = site.kind == Site::Kind::Follower ? 1 : mostThreads(site.plan)};
    choice.sites.push_back(std::move(site));
    return choice;
  }

  [[nodiscard]] std::optional<Refusal> exclusion(const Statement &nest) const {
    const auto names = [&](const Place &place) { return matches(place, nest); };
    if (std::ranges::any_of(options.skip, names))
      return Refusal{Reason::Skipped, nest.where, "--skip names it"};
    if (!options.only.empty() && std::ranges::none_of(options.only, names))
      return Refusal{Reason::Skipped, nest.where, "--only does not name it"};
    if (!nest.span)
      return Refusal{Reason::Uneditable, nest.where, "no call can be put in front of it"};
    if (!canHoldSites(function))
      return Refusal{Reason::Uneditable, nest.where,
                     fmt::format("the instantiations of '{}' cannot be told apart", function.name)};
    return std::nullopt;
  }

  /// Whether the loop itself has threads, so that nothing within it could do better.
  static bool isThreaded(const SitePlan &plan) {
    return std::ranges::any_of(plan.pieces, [](const PiecePtr &piece) {
      return !piece->solved && !piece->threads.empty() &&
             piece->accesses.loops.at(piece->threads[0]).context.loops.empty() &&
             (guessTrips(*piece->threads[0]) >= FewestThreads || piece->threads.size() > 1);
    });
  }

  /// Whether the plan beats running the loop on the host, round the sites within it.
  static bool beats(const SitePlan &plan, const Choice &inner) {
    double time = 0;
    for (const Site &site : inner.sites)
      if (site.kind == Site::Kind::Single)
        time += guessTime(site.plan.pieces);
    const bool wavefront = std::ranges::any_of(plan.pieces, isWavefront);
    return time == 0 || mostThreads(plan) * (wavefront ? 1 : 4) > inner.threads;
  }

  Choice chooseForNest(const Sequence &sequence, std::size_t at, unsigned depth) {
    const Statement &nest = sequence.statements[at];
    const std::optional<Refusal> excluded = exclusion(nest);
    Attempt planned = excluded ? Attempt{.refusal = excluded} : maker.attempt(sequence, at, 1);
    if (planned.plan && mostThreads(*planned.plan) < FewestThreads) {
      planned.refusal = whyFewThreads(nest, *planned.region);
      planned.plan.reset();
    }
    const bool settled = planned.plan && isThreaded(*planned.plan);
    const llvm::SaveAndRestore deeper(maker, maker.within(planned));
    // A loop that is all of the body would run out of steps as well.
    const bool hopeless = planned.effort.exhausted && holdsOneLoop(nest);
    Choice inner = settled || hopeless ? Choice() : chooseWithin(nest, depth);
    if (planned.plan && (settled || beats(*planned.plan, inner))) {
      // If its arrays turn out to overlap, the nests within may still run, one by one.
      const bool encloses =
          inner.threads > 0 && std::ranges::none_of(planned.plan->pieces, isWavefront);
      const Site::Kind alone = nest.kind == Statement::Kind::BulkCall && onlyMoves(*planned.plan)
                                   ? Site::Kind::Follower
                                   : Site::Kind::Single;
      Choice whole = single(maker.siteFor(encloses ? Site::Kind::Enclosing : alone, nest, nest,
                                          std::move(planned), depth));
      whole.sites[0].yields = encloses;
      if (encloses)
        whole.add({std::move(inner.sites)});
      return whole;
    }
    if (!planned.region && std::ranges::all_of(inner.sites, fillsOneRow))
      for (Site &site : inner.sites)
        site.kind = site.kind == Site::Kind::Single ? Site::Kind::Follower : site.kind;
    if (inner.threads > 0 || !planned.refusal)
      return inner;
    // The verdict is the whole nest's, unless it only encloses nests that have causes of their own.
    if (nest.kind == Statement::Kind::Loop && (inner.refused.size() < 2 || planned.region))
      inner.refused = {{{.where = nest.where,
                         .endLine = nest.endLine,
                         .function = function.name,
                         .refusal = planned.refusal,
                         .depth = depth + loopsWithin(nest),
                         .computes = nest.computes || !isOfHousekeeping(planned.refusal->reason)},
                        &nest,
                        inner.refused}};
    const bool tiny = planned.refusal->reason == Reason::TooSmall && nest.children.empty();
    planned.plan = planned.region && !tiny && !nest.byTeam ? maker.hostGuardFor(*planned.region)
                                                           : std::nullopt;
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
  SiteMaker maker;
};

/// Text that calls a function with sites of its own may find its data on the device again.
void settleCoverage(std::vector<Site> &sites, const Outline &outline) {
  std::set<Line> launching;
  std::set<std::size_t> launchers;
  std::map<Span, unsigned> sharing;
  for (const Site &site : sites) {
    ++sharing[site.span];
    if (site.kind == Site::Kind::HostOnly)
      continue;
    launchers.insert(site.function - outline.data());
    for (const PiecePtr &piece : site.plan.pieces)
      for (const NestName &nest : nestsIn(*piece))
        launching.emplace(nest.where.file, nest.where.line);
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
      site.yields = true;
    }
  }
  // Runs that differ between instantiations could overlap in the text that they share.
  std::erase_if(sites, [&](const Site &site) {
    return site.kind == Site::Kind::HostOnly
               ? !site.coversText
               : site.kind == Site::Kind::Enclosing && site.plan.division.parts.size() > 1 &&
                     sharing[site.span] != site.function->instantiations;
  });
}

void nameSites(std::vector<Site> &sites) {
  std::map<std::string, unsigned> uses;
  for (Site &site : sites) {
    std::string stem = site.function->name;
    std::erase_if(stem,
                  [](unsigned char letter) { return !std::isalnum(letter) && letter != '_'; });
    site.name = fmt::format("looplift_{}_{}", stem, site.lines.where.line);
    if (site.kind == Site::Kind::Enclosing && !site.yields)
      site.name += fmt::format("_to_{}", site.lines.endLine);
    if (const unsigned count = ++uses[site.name]; count > 1)
      site.name += fmt::format("_v{}", count);
  }
}

} // namespace

Sites chooseSites(const Outline &outline, const Options &options) {
  Choice all;
  const std::vector<unsigned> depths = loopsRoundCalls(outline);
  for (std::size_t at = 0; at < outline.size(); ++at)
    all.add(Chooser(outline, outline[at], options).choose(outline[at].body, depths[at]));
  settleCoverage(all.sites, outline);
  if (std::ranges::all_of(all.sites, [](const Site &site) {
        return site.kind == Site::Kind::HostOnly || site.kind == Site::Kind::Follower;
      }))
    all.sites.clear();
  nameSites(all.sites);
  allowPacking(all.sites, options);
  std::vector<Verdict> verdicts = verdictsOf(all.sites, std::move(all.refused), outline);
  return {std::move(all.sites), std::move(verdicts)};
}

std::string print(const Sites &sites) {
  std::string text;
  for (const Site &site : sites.all)
    text += fmt::format("site {}{}\n{}", site.name,
                        site.kind == Site::Kind::HostOnly ? ", a guard" : "", print(site.plan));
  for (const Verdict &verdict : sites.verdicts)
    if (verdict.refusal)
      text += fmt::format("host line {} [{}]: {}\n", verdict.where.line,
                          nameOf(verdict.refusal->reason), verdict.refusal->cause);
  return text;
}

} // namespace looplift::plan
