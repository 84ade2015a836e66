// Frees a loop from values that run through its iterations, by a scan between two nests.
//   for (i...) { z = orbit(i); if (z > 0) out[n++] = z; }
// The first nest stores what each iteration adds to `n`, the runtime adds those up, and the second
// nest has the statements that need `n`. If that still carries a value, it is divided again.
#include "analysis/Work.h"
#include "ir/Liveness.h"
#include "ir/Wording.h"
#include "transform/Rewriting.h"
#include "transform/scans/Cursors.h"
#include "transform/scans/Halves.h"
#include "transform/scans/Running.h"

#include <fmt/format.h>
#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>

#include <utility>

namespace looplift::transform {
namespace {

using namespace ir;
using namespace scans;
using analysis::Access;

/// Of one nest, each after the one before.
constexpr int MostRounds = 3;

struct Plan {
  Nests nests;
  std::vector<Scan> scans;
  Premises premises;
};

std::set<Array> arraysOf(const Body &body) {
  std::set<Array> arrays;
  forEachCell(body, [&](Expr cell) { arrays.insert(arrayOf(cell)); });
  return arrays;
}

/// Scratch memory has cells for each iteration of these. Those must not far outnumber the program's
/// own, as the pairs of its particles would.
Loops loopsToScan(const Nest &nest, const analysis::Accesses &accesses, const Target &target) {
  Loops loops = bandOf(nest.body);
  loops.erase(llvm::find_if(loops,
                            [&](const Stmt *loop) {
                              return !accesses.isRectangular(*loop) ||
                                     !effectsOf(loop->body).left.empty();
                            }),
              loops.end());
  const auto movesWithAll = [&](const Access &access) {
    return llvm::all_of(loops, [&](const Stmt *loop) {
      return analysis::guessTrips(*loop) < target.fewestThreads ||
             mentions(access.load, loop->target);
    });
  };
  while (loops.size() > 1 && llvm::none_of(accesses.all, movesWithAll) &&
         analysis::guessIterations({loops.begin(), loops.end() - 1}) >= target.enoughThreads)
    loops.pop_back();
  return loops;
}

/// One attempt to divide a nest, for some of the values that it carries.
class Division {
public:
  Division(const Nest &original, const Band &band, const SiteIR &site, Context &context)
      : nest(original), band(band), site(site), context(context) {}

  /// `source` is an array, or names a scalar. False if no scan can find its value.
  bool add(const Array &source, bool isScalar) {
    Nest changed = nest;
    std::optional<Carried> carried =
        isScalar ? carryScalar(changed, source.root, band) : carryNeighbour(changed, source, band);
    if (!carried && !isScalar)
      carried = carryWithinClasses(changed, source, band);
    const std::optional<Running> running =
        carried ? findRunning(changed.body, *carried, band) : std::nullopt;
    // A scan compares as if no denormals were flushed.
    if (!running || (site.mayFlush && running->join && isFloat(carried->variable->type)))
      return false;
    nest = std::move(changed);
    if (running->isSum() && !running->isReplaced) {
      Stretches stretches = followCursor(nest, *carried, band, site);
      apart.merge(stretches.apart);
      ahead.merge(stretches.ahead);
      plan.premises.add(std::move(stretches.premises));
    }
    if (carried->array)
      apart.insert(*carried->array);
    if (carried->classes)
      firstCounts.insert(carried->entry);
    Scanned scanned = useScans(band.iterationIn(nest.body), *running, band);
    llvm::append_range(plan.scans, scanned.scans);
    append(start, std::move(scanned.start));
    for (const Array &array : scanned.shares)
      sourceOf.emplace(array, source);
    const std::string name = isUsersName(source.name()) ? "'" + source.name() + "'" : "a counter";
    nest.remarks.push_back(
        fmt::format("{} {}", carried->classes ? "a sort for the ranks in" : "a scan for", name));
    return true;
  }

  /// `carried`: the scalars that have no scan. On failure, `waiting` has the sources whose shares
  /// need something late.
  std::optional<Plan> finish(const ExprSet &carried, std::set<Array> &waiting) && {
    const NestPtr whole = share(nest);
    std::optional<Halves> halves =
        halve(whole->body, context.analyses.accesses(whole), band, start, carried);
    if (!halves)
      return std::nullopt;
    const std::set<Array> early = arraysOf(halves->early);
    for (const auto &[shares, source] : sourceOf)
      if (!early.contains(shares))
        waiting.insert(source);
    const ExprSet lateResults = effectsOf(halves->late).reduced;
    if (!waiting.empty() || !canPart(whole, *halves) ||
        llvm::any_of(effectsOf(halves->early).reduced,
                     [&](Expr result) { return lateResults.contains(result); }))
      return std::nullopt;

    const auto shares = llvm::make_first_range(sourceOf);
    Nest first = half(std::move(halves->early), {shares.begin(), shares.end()});
    renewCounters(halves->late);
    Nest second = half(std::move(halves->late), apart);
    for (const Array &array : arraysOf(second.body))
      first.deadRoots.erase(array.root);
    plan.nests = {share(std::move(first)), share(std::move(second))};
    return std::move(plan);
  }

private:
  /// Whether it uses a cell that the late half of another iteration may have stored to.
  [[nodiscard]] bool comesTooLate(const Body &late) const {
    bool found = false;
    forEachCell(late, [&](Expr cell) {
      const auto cells = ahead.find(arrayOf(cell));
      found = found || (cells != ahead.end() && cells->second.contains(cell));
    });
    forEachStmt(late, [&](const Stmt &stmt) {
      found = found || (firstCounts.contains(stmt.target) && stmt.value &&
                        arrayOf(stmt.value).space == Space::Mirror);
    });
    return found;
  }

  /// Whether all early halves may run before any late one.
  bool canPart(const NestPtr &whole, const Halves &halves) {
    if (comesTooLate(halves.late))
      return false;
    const std::set<Array> early = arraysOf(halves.early);
    const std::set<Array> late = arraysOf(halves.late);
    std::set<Array> ignored = context.analyses.accesses(whole).written;
    const std::size_t shared = std::erase_if(ignored, [&](const Array &array) {
      return early.contains(array) && late.contains(array) && !apart.contains(array) &&
             !nest.apart.contains(array) && !sourceOf.contains(array);
    });
    if (shared == 0 && ahead.empty())
      return true;
    Loops loops = bandOf(whole->body);
    loops.resize(band.loops.size());
    for (const Stmt *loop : loops)
      if (context.analyses.dependences(whole).across(*loop, ignored).condition != boolean(true))
        return false;
    OrRefusal<Premises> proved = premisesOfReordering(whole, loops, boolean(true), site, context);
    auto *premises = std::get_if<Premises>(&proved);
    if (premises)
      plan.premises.add(std::move(*premises));
    return premises != nullptr;
  }

  [[nodiscard]] Nest half(Body body, std::set<Array> arrays) const {
    Nest made = nest;
    made.body = std::move(body);
    const ExprSet reduced = effectsOf(made.body).reduced;
    std::erase_if(made.finals, [&](const auto &final) { return !reduced.contains(final.first); });
    for (const auto &[array, counters] : std::exchange(made.apart, {}))
      arrays.insert(array);
    const Loops loops = bandOf(made.body);
    for (const Array &array : arrays)
      for (const Stmt *loop : llvm::ArrayRef(loops).take_front(band.loops.size()))
        made.apart[array].insert(loop->target);
    return made;
  }

  Nest nest;
  const Band &band;
  const SiteIR &site;
  Context &context;
  Plan plan;
  Body start;
  /// By each array of shares.
  std::map<Array, Array> sourceOf;
  /// As in Stretches, and the arrays that variables stand for.
  std::set<Array> apart;
  std::map<Array, ExprSet> ahead;
  /// The variables that take what a class's counter holds before the nest.
  ExprSet firstCounts;
};

class Planner {
public:
  Planner(const SiteIR &site, Context &context) : site(site), context(context) {}

  [[nodiscard]] bool hasThreads(const NestPtr &nest) const {
    const auto *mapping = std::get_if<analysis::Mapping>(&context.analyses.mapping(nest, site));
    // A list that picks counters is bound to repeat them.
    return mapping && !mapping->solved && mapping->listed.empty() && !mapping->loops.empty() &&
           mapping->loops[0] == nest->body.data();
  }

  /// As in `start[j * n + i + 1] = start[j * n + i] + ...`, whose rows only seem independent.
  [[nodiscard]] bool runsOnThroughRows(const NestPtr &nest, const Loops &loops) const {
    const analysis::Accesses &accesses = context.analyses.accesses(nest);
    const auto *mapping = std::get_if<analysis::Mapping>(&context.analyses.mapping(nest, site));
    if (llvm::is_contained(mapping->loops, loops.back()))
      return false;
    const Band band(loops, nest->guard);
    return llvm::any_of(accesses.all, [&](const Access &write) {
      return write.writes && llvm::any_of(accesses.all, [&](const Access &read) {
               return readsNeighbour(read, write, accesses, band);
             });
    });
  }

  /// `loops` are those of the nest that a scan goes over.
  [[nodiscard]] std::optional<Plan> plan(const NestPtr &nest, const Loops &loops, int round) const {
    std::optional<Plan> made = divide(nest, loops);
    if (!made || !hasThreads(withListedStoresApart(made->nests[0])))
      return std::nullopt;
    const NestPtr second = made->nests[1];
    if (hasThreads(second))
      return made;
    Loops own = bandOf(second->body);
    own.resize(loops.size());
    std::optional<Plan> more = round < MostRounds ? plan(second, own, round + 1) : std::nullopt;
    if (!more)
      return hasThreads(withListedStoresApart(second)) ? made : std::nullopt;
    Nest first = *made->nests[0];
    first.remarks = more->nests[0]->remarks;
    more->nests.insert(more->nests.begin(), share(std::move(first)));
    llvm::append_range(more->scans, made->scans);
    more->premises.add(std::move(made->premises));
    return more;
  }

private:
  /// Only to look at. Stores to cells that data choose are for a later pass.
  [[nodiscard]] NestPtr withListedStoresApart(const NestPtr &nest) const {
    if (hasThreads(nest))
      return nest;
    Nest hopeful = *nest;
    const analysis::Accesses &accesses = context.analyses.accesses(nest);
    for (const Array &array : accesses.written)
      if (llvm::all_of(accesses.to(array), [&](const Access *access) {
            return access->writes && !accesses.isPure(access->load[0]);
          }))
        hopeful.apart[array].insert(nest->body[0].target);
    return share(std::move(hopeful));
  }

  /// Those that an iteration reads, and writes outside its inner loops.
  [[nodiscard]] std::set<Array> updatedArrays(const NestPtr &nest, const Band &band) const {
    const analysis::Accesses &accesses = context.analyses.accesses(nest);
    std::set<Array> updated;
    for (const Access &access : accesses.all)
      if (const Array &array = access.array();
          access.writes && access.context.loops.size() == band.loops.size() &&
          array.space == Space::Mirror && !nest->apart.contains(array) &&
          !llvm::all_of(accesses.to(array), [](const Access *one) { return one->writes; }))
        updated.insert(array);
    return updated;
  }

  [[nodiscard]] std::optional<Plan> divide(const NestPtr &nest, const Loops &loops) const {
    const Band band(loops, nest->guard);
    ExprSet scalars = Liveness(nest->body, {}).atHead(*loops.back());
    const ExprSet assigned = effectsOf(loops.back()->body).assigned;
    std::erase_if(scalars, [&](Expr scalar) { return !assigned.contains(scalar); });
    std::set<Array> sources = updatedArrays(nest, band);
    for (const Expr scalar : scalars)
      sources.insert({scalar});
    while (!sources.empty()) {
      Division division(*nest, band, site, context);
      std::erase_if(sources, [&](const Array &source) {
        return !division.add(source, scalars.contains(source.root));
      });
      if (sources.empty())
        break;
      ExprSet carried = scalars;
      for (const Array &source : sources)
        carried.erase(source.root);
      std::set<Array> waiting;
      if (std::optional<Plan> made = std::move(division).finish(carried, waiting); waiting.empty())
        return made;
      std::erase_if(sources, [&](const Array &source) { return waiting.contains(source); });
    }
    return std::nullopt;
  }

  const SiteIR &site;
  Context &context;
};

/// A result that only a full list would change keeps its value, since the nests require room.
void keepUntouchedResults(const Nest &original, const Nests &nests, SiteIR &site) {
  for (const auto &[result, final] : original.finals)
    if (llvm::none_of(nests, [&](const NestPtr &nest) { return nest->finals.contains(result); }))
      site.before.push_back({final, original.initial.contains(result) ? original.initial.at(result)
                                                                      : zero(result->type)});
}

} // namespace

Outcome divideByScans(SiteIR site, Context &context) {
  return forEachNest(site, [&](const NestPtr &nest) -> NestOutcome {
    const Planner planner(site, context);
    const Loops loops = loopsToScan(*nest, context.analyses.accesses(nest), context.target);
    if (loops.empty() || nest->firstMatch ||
        analysis::guessIterations(loops) < context.target.fewestThreads ||
        (planner.hasThreads(nest) && !planner.runsOnThroughRows(nest, loops)))
      return unchanged(nest);
    std::optional<Plan> plan = planner.plan(nest, loops, 1);
    if (!plan)
      return unchanged(nest);
    llvm::append_range(site.scans, plan->scans);
    keepUntouchedResults(*nest, plan->nests, site);
    // The iterations may turn out to be few, and the loops within them long.
    site.isDoubtful = site.isDoubtful || llvm::any_of(loops.back()->body, analysis::isLine);
    return Proved(std::move(plan->nests), std::move(plan->premises));
  });
}

} // namespace looplift::transform
