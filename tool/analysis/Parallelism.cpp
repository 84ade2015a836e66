#include "analysis/Parallelism.h"

#include "analysis/Additions.h"
#include "analysis/IndexLists.h"
#include "analysis/Obstacles.h"
#include "analysis/Reductions.h"
#include "analysis/Scalars.h"
#include "analysis/ThreadChecks.h"
#include "analysis/Work.h"
#include "ir/Wording.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <utility>

namespace looplift::analysis {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

constexpr double ShortLoop = 4;

/// The chain of loops that each hold all the effects.
void findCandidates(const Body &body, const Requires &checks, Loops &candidates) {
  const auto acts = [&](const Stmt &stmt) {
    bool found = hasEffect(effectsOf(stmt));
    if (!found && !checks.empty())
      forEachStmt(stmt, [&](const Stmt &inner) { found = found || checks.contains(&inner); });
    return found;
  };
  if (std::ranges::count_if(body, acts) != 1)
    return;
  const Stmt &stmt = *std::ranges::find_if(body, acts);
  if (isLoop(stmt))
    candidates.push_back(&stmt);
  const bool then = std::ranges::any_of(stmt.body, acts);
  if (then != std::ranges::any_of(stmt.otherwise, acts))
    findCandidates(then ? stmt.body : stmt.otherwise, checks, candidates);
}

double threadsOf(const Mapping &mapping) {
  return mapping.loops.empty() ? 0 : guessIterations(mapping.loops);
}

class Mapper {
public:
  Mapper(const Nest &nest, const Accesses &accesses, const Dependences &dependences,
         const WorkArrays &workArrays, const SiteIR &site, Arithmetic arithmetic,
         const Target &target)
      : nest(nest), accesses(accesses), dependences(dependences), workArrays(workArrays),
        site(site), arithmetic(arithmetic), target(target), scalars(nest.body) {
    findCandidates(nest.body, findThreadChecks(accesses, site, hasEffect(effectsOf(nest.body))),
                   candidates);
    for (const Access &access : accesses.all)
      if (access.reduces())
        reduced.insert(access.array());
  }

  OrRefusal<Mapping> run(Rewriting rewriting) {
    if (!hasLoop(nest.body))
      return Mapping();
    Mapping best = independentLoops({}, false);
    const bool mayRewrite =
        rewriting == Rewriting::Allowed && !candidates.empty() && candidates[0]->kind == Kind::For;
    if (mayRewrite)
      improve(best);
    if (best.loops.empty())
      best = independentLoops({}, true);
    if (best.loops.empty() && mayRewrite)
      best = independentLoops({.privatised = workArrays.of(*candidates[0])}, true);
    if (threadsOf(best) < target.fewestThreads && nest.owners.counters.empty())
      if (Mapping waves = wavefront(rewriting); threadsOf(waves) > threadsOf(best))
        best = std::move(waves);
    if (threadsOf(best) < target.fewestThreads && nest.owners.counters.empty())
      if (Mapping lists = byLists(); threadsOf(lists) > threadsOf(best))
        best = std::move(lists);
    if (best.loops.empty())
      return firstObstacle();
    for (const Stmt *result : resultsOf(nest))
      if (result->reduction.nan == Reduction::NaN::Restarts && !runsOncePerThread(*result, best))
        return Refusal{
            Reason::CarriedScalar, result->where,
            fmt::format("{} starts again after a NaN, and not every iteration compares it once",
                        quoteForUser(result->target).value_or("its result"))};
    return best;
  }

private:
  /// Copies cost little, and scatters a sort.
  void improve(Mapping &best) const {
    const auto consider = [&](Mapping other) {
      other = independentLoops(std::move(other), false);
      if (threadsOf(other) > threadsOf(best))
        best = std::move(other);
    };
    const std::set<Array> privatisable = workArrays.of(*candidates[0]);
    if (!privatisable.empty())
      consider({.privatised = privatisable});
    const std::set<Array> added =
        threadsOf(best) < target.enoughThreads ? findAdded(*candidates[0]) : std::set<Array>();
    if (!added.empty())
      consider({.scattered = added});
    if (!added.empty() && !privatisable.empty())
      consider({.privatised = privatisable, .scattered = added});
  }

  /// The arrays that stand in the loop's way, and that the nest only adds to.
  [[nodiscard]] std::set<Array> findAdded(const Stmt &loop) const {
    std::set<Array> added;
    for (const Array &array : accesses.written) {
      if (!isOnlyAddedTo(accesses, array) || nest.owners.arrays.contains(array))
        continue;
      std::set<Array> others = accesses.written;
      others.erase(array);
      if (dependences.across(loop, others).condition != boolean(true))
        added.insert(array);
    }
    return added;
  }

  [[nodiscard]] bool runsOncePerThread(const Stmt &stmt, const Mapping &mapping) const {
    const Body *list = &nest.body;
    const auto isListed = [&](const Stmt *wanted) {
      return std::ranges::any_of(*list, [&](const Stmt &other) { return &other == wanted; });
    };
    for (const Stmt *loop : mapping.loops) {
      if (!isListed(loop) || !accesses.isRectangular(*loop))
        return false;
      list = &loop->body;
    }
    return isListed(&stmt);
  }

  [[nodiscard]] Refusal firstObstacle() const {
    std::optional<Refusal> first;
    // A search has no effect but to leave its loop.
    forEachStmt(nest.body, [&](const Stmt &stmt) {
      if (candidates.empty() && !first && isLoop(stmt))
        first = scalars.obstacleIn(stmt);
    });
    for (const Stmt *loop : candidates)
      first = first ? first : findObstacle(*loop, scalars, dependences, workArrays);
    return first.value_or(Refusal{Reason::UnsupportedConstruct, nest.where(),
                                  "no one loop holds all that the statement does"});
  }

  /// The additions that keep their order, under that mapping.
  [[nodiscard]] std::vector<const Access *> orderedAdditions(const Mapping &mapping) const {
    std::vector<const Access *> found;
    for (const Access &access : accesses.all)
      if (access.reduces()
              ? access.stmt->reduction.order == Reduction::Order::Source
              : access.writes && mapping.scattered.contains(access.array()) &&
                    orderOfAdditions(*access.stmt, arithmetic) == Reduction::Order::Source)
        found.push_back(&access);
    return found;
  }

  /// Threads that count their additions each take as many slots as the busiest needs. That wastes
  /// the fewer, the more a thread has to do.
  void keepLongOuterLoops(Loops &loops) const {
    loops.erase(std::ranges::find_if_not(
                    loops, [&](const Stmt *loop) { return accesses.isRectangular(*loop); }),
                loops.end());
    while (loops.size() > 1 && guessTrips(*loops.back()) < target.fewestThreads)
      loops.pop_back();
  }

  /// Scratch memory has a row for each value of a counter, so those must be known beforehand.
  /// Only the last iteration of all the loops round it leaves its copy behind.
  [[nodiscard]] bool canCopy(const std::set<Array> &arrays, const Stmt &loop) const {
    if (loop.kind != Kind::For)
      return false;
    const Loops &round = accesses.loops.at(&loop).context.loops;
    return std::ranges::all_of(arrays, [&](const Array &array) {
      return (accesses.isRectangular(loop) || localBytesOf(array, site, target) > 0) &&
             workArrays.copying(array, loop) &&
             (nest.isDeadAfter(array) || std::ranges::all_of(round, [&](const Stmt *outer) {
                return workArrays.copying(array, *outer).has_value();
              }));
    });
  }

  /// A thread runs all that stands beside its loops. Where that is as much work as the inner loop,
  /// the threads that `outer` has are better than more that each do it again. Where they are few,
  /// it must be several times as much. Beside a long loop, only other loops count.
  [[nodiscard]] bool wouldRepeatTooMuch(const Stmt &inner, const Loops &outer) const {
    if (outer.empty() || guessIterations(outer) < target.fewestThreads)
      return false;
    const double tolerated = guessIterations(outer) < target.enoughThreads ? 4 : 0.5;
    const bool isShort = inner.kind == Kind::For && asInteger(tripCount(inner)) &&
                         guessTrips(inner) < target.fewestThreads;
    double within = 0;
    double beside = 0;
    for (const auto &[operations, loops] : countOperations(outer.back()->body))
      if (std::ranges::count(loops, &inner) > 0)
        within += operations * guessIterations(loops);
      else if (loops.empty() ? isShort : std::ranges::count(candidates, loops.back()) == 0)
        beside += operations * guessIterations(loops);
    return beside > 0 && beside >= tolerated * within;
  }

  [[nodiscard]] std::set<Array> withApart(std::set<Array> arrays, const Stmt &loop) const {
    for (const auto &[array, counters] : nest.apart)
      if (counters.contains(loop.target))
        arrays.insert(array);
    return arrays;
  }

  [[nodiscard]] Mapping independentLoops(Mapping mapping, bool conditional) const {
    std::set<Array> ignored = reduced;
    ignored.insert(mapping.scattered.begin(), mapping.scattered.end());
    ignored.insert(mapping.privatised.begin(), mapping.privatised.end());
    // A place in source order is a place among the outermost loops.
    const std::vector<const Access *> additions = orderedAdditions(mapping);
    bool ranked = !additions.empty() || ordersByThread(nest.body);
    for (const auto &[array, ownership] : nest.owners.arrays) {
      ignored.insert(array);
      ranked = ranked || ownership == Ownership::LastStore;
    }
    for (const Stmt *loop : candidates) {
      if (wouldRepeatTooMuch(*loop, mapping.loops))
        break;
      const Expr condition = !nest.owners.allow(*loop) || scalars.obstacleIn(*loop) ||
                                     !canCopy(mapping.privatised, *loop)
                                 ? Expr()
                                 : dependences.across(*loop, withApart(ignored, *loop)).condition;
      if (condition == boolean(true) || (condition && conditional)) {
        mapping.loops.push_back(loop);
        mapping.condition = binary(Op::And, mapping.condition, condition);
      } else if (ranked) {
        break;
      }
    }
    mapping.sorts = !additions.empty();
    dropShortLoops(mapping.loops, ranked);
    dropShiftingLoops(mapping.loops);
    if (!llvm::all_of(additions, [&](const Access *addition) {
          return hasFixedCount(*addition, mapping.loops, nest.body, accesses);
        })) {
      keepLongOuterLoops(mapping.loops);
      if (mapping.loops.empty() || !nest.owners.counters.empty())
        return {};
    }
    if (!mapping.loops.empty())
      mapping.filling = *workArrays.copying(mapping.privatised, *mapping.loops.back());
    return mapping;
  }

  /// How many of them the pass `collapse` can join to the first. The loops over the cells of a grid
  /// would leave no axis for what is in each cell.
  [[nodiscard]] std::size_t collapsible(const Loops &loops) const {
    std::size_t band = 0;
    while (!nest.owners.counters.empty() && band < loops.size() &&
           loops[band] == candidates[band] && accesses.isRectangular(*loops[band]))
      ++band;
    return std::max<std::size_t>(band, 1) - 1;
  }

  void dropShortLoops(Loops &loops, bool ranked) const {
    while (loops.size() > 1) {
      const auto shortest =
          ranked ? loops.end() - 1 : std::ranges::min_element(loops, {}, [](const Stmt *loop) {
            return guessTrips(*loop);
          });
      const double trips = guessTrips(**shortest);
      const double few =
          *shortest == loops.back() ? static_cast<double>(target.mostMembers) : ShortLoop;
      if (loops.size() <= target.axes + collapsible(loops) &&
          (trips > few || guessIterations(loops) < target.enoughThreads * trips))
        break;
      loops.erase(shortest);
    }
  }

  /// A thread keeps its iteration's number. If a serial loop round it moves the start, that is
  /// another value of the counter each time.
  void dropShiftingLoops(Loops &loops) const {
    for (std::size_t at = 0; at < loops.size();) {
      const auto outside = std::ranges::find(candidates, loops[at]) - candidates.begin();
      if (accesses.varies(loops[at]->value) && std::cmp_not_equal(outside, at))
        loops.erase(loops.begin() + static_cast<std::ptrdiff_t>(at));
      else
        ++at;
    }
  }

  [[nodiscard]] Mapping wavefront(Rewriting rewriting) const {
    // A loop that no written subscript uses is a time loop, and stays round the launches.
    const auto suits = [&](const Stmt *loop) {
      return !scalars.obstacleIn(*loop) && accesses.isRectangular(*loop) &&
             std::abs(loop->step) == 1 &&
             std::ranges::any_of(accesses.all, [&](const Access &access) {
               return access.writes &&
                      std::ranges::any_of(access.subscripts, [&](const Polynomial &subscript) {
                        return accesses.soleCounter(subscript) == loop->target;
                      });
             });
    };
    Loops loops(candidates.begin(), std::ranges::find_if_not(candidates, suits));
    loops.resize(std::min(loops.size(), target.axes));
    if (loops.size() < 2 || !reduced.empty() || !resultsOf(nest).empty())
      return {};
    std::set<Array> copies =
        rewriting == Rewriting::Allowed ? workArrays.of(*loops.back()) : std::set<Array>();
    std::erase_if(copies, [&](const Array &array) {
      return localBytesOf(array, site, target) == 0 ||
             !std::ranges::all_of(loops, [&](const Stmt *loop) { return canCopy({array}, *loop); });
    });
    static const std::vector<std::vector<int>> choices{{1, 1, 1}, {2, 1, 1}, {3, 2, 1}, {4, 2, 1}};
    for (const std::vector<int> &choice : choices)
      if (const std::vector<int> weights(choice.end() - std::ssize(loops), choice.end());
          dependences.allowsWavefront(loops, weights, copies))
        return {.loops = {loops.begin(), loops.end() - 1},
                .privatised = copies,
                .solved = loops.back(),
                .weights = weights,
                .filling = *workArrays.copying(copies, *loops.back())};
    return {};
  }

  /// A long inner loop may have threads of its own, which rest on no guess about a list.
  [[nodiscard]] Mapping byLists() const {
    if (candidates.empty() || candidates[0]->kind != Kind::For)
      return {};
    const Stmt &loop = *candidates[0];
    const auto isLongInner = [&](const auto &entry) {
      return entry.first != &loop && guessTrips(*entry.first) >= target.fewestThreads;
    };
    if (std::ranges::any_of(accesses.loops, isLongInner) || !reduced.empty() ||
        scalars.obstacleIn(loop))
      return {};
    const std::set<Array> listed = findListedArrays(loop, accesses, site);
    if (listed.empty() || dependences.across(loop, listed).condition != boolean(true))
      return {};
    return {.loops = {&loop}, .listed = listed};
  }

  const Nest &nest;
  const Accesses &accesses;
  const Dependences &dependences;
  const WorkArrays &workArrays;
  const SiteIR &site;
  Arithmetic arithmetic;
  const Target &target;
  Scalars scalars;
  Loops candidates;
  /// The arrays that Reduces add to already.
  std::set<Array> reduced;
};

} // namespace

Loops candidatesIn(const Body &body) {
  Loops candidates;
  findCandidates(body, {}, candidates);
  return candidates;
}

Loops Mapping::allLoops() const {
  Loops all = loops;
  if (solved)
    all.push_back(solved);
  return all;
}

OrRefusal<Mapping> findMapping(const Nest &nest, const Accesses &accesses,
                               const Dependences &dependences, const WorkArrays &workArrays,
                               const SiteIR &site, Arithmetic arithmetic, const Target &target,
                               Rewriting rewriting) {
  return Mapper(nest, accesses, dependences, workArrays, site, arithmetic, target).run(rewriting);
}

Reduction::Order orderOfAdditions(const Stmt &store, Arithmetic arithmetic) {
  const Type cell = store.target->type;
  const bool rounds =
      isFloat(cell) && (arithmetic != Arithmetic::Fast || addendOf(store)->type != cell);
  return rounds ? Reduction::Order::Source : Reduction::Order::Atomic;
}

double guessTime(const Nest &nest, const Mapping &mapping, const Target &target) {
  constexpr double WavesOfLoop = 3;
  constexpr double Sorting = 30;
  const double launches = mapping.solved ? WavesOfLoop * guessTrips(*mapping.solved) : 1;
  return (launches * target.launchTime) +
         ((mapping.sorts ? Sorting : 1) * guessOperations(nest.body) /
          std::clamp(guessIterations(mapping.loops), 1.0, target.mostThreads));
}

} // namespace looplift::analysis
