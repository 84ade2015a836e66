#include "plan/Threads.h"

#include "analysis/Dependences.h"
#include "ir/Print.h"
#include "plan/Axes.h"
#include "plan/Scalars.h"
#include "plan/Scatters.h"
#include "plan/WorkArrays.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace looplift::plan {
namespace {

using namespace ir;
using analysis::Access;
using analysis::Array;
using analysis::Result;
using Kind = Stmt::Kind;
using Loops = std::vector<const Stmt *>;

constexpr std::size_t MostAxes = 3;
constexpr double ShortLoop = 4;
constexpr double EnoughThreads = 256;

/// One way to give the nest threads.
struct Mapping {
  Loops threads;
  Expr condition = boolean(true);
  std::set<Array> added;
  WorkArrays privates;
};

class Mapper {
public:
  Mapper(Piece &piece, const Division &division, const Options &options)
      : piece(piece), accesses(piece.accesses), division(division), options(options),
        scalars(piece.part, division, options.arithmetic), dependences(accesses) {}

  std::optional<Refusal> run() {
    piece.results = scalars.results;
    findCandidates(piece.part.body);
    if (!hasLoop(piece.part.body))
      return std::nullopt;
    Mapping best = independentLoops({}, false);
    for (const Mapping &other : {withPrivateArrays(), withAdditions()})
      if (threadsOf(other) > threadsOf(best) &&
          (other.added.empty() || threadsOf(best) < EnoughThreads))
        best = other;
    if (best.threads.empty())
      best = independentLoops({}, true);
    if (best.threads.empty())
      return mapWavefront() ? std::nullopt : std::optional(firstObstacle());
    adopt(std::move(best));
    for (const Result &result : piece.results)
      if (result.restart && !runsOncePerThread(*result.restart))
        return Refusal{
            Reason::CarriedScalar, result.restart->where,
            fmt::format("'{}' starts again after a NaN, and not every iteration compares it once",
                        describe(result.variable))};
    return std::nullopt;
  }

private:
  static double threadsOf(const Mapping &mapping) {
    return mapping.threads.empty() ? 0 : guessThreads(mapping.threads);
  }

  [[nodiscard]] bool runsOncePerThread(const Stmt &stmt) const {
    const Body *list = &piece.part.body;
    const auto isListed = [&](const Stmt *wanted) {
      return std::ranges::any_of(*list, [&](const Stmt &other) { return &other == wanted; });
    };
    for (const Stmt *loop : piece.threads) {
      if (!isListed(loop) || !accesses.isRectangular(*loop))
        return false;
      list = &loop->body;
    }
    return isListed(&stmt);
  }

  [[nodiscard]] bool hasEffect(const Effects &effects) const {
    return !effects.stored.empty() || std::ranges::any_of(scalars.finals, [&](Expr final) {
      return effects.assigned.contains(final);
    });
  }

  /// The chain of loops that each hold all the effects.
  void findCandidates(const Body &body) {
    const auto acts = [&](const Stmt &stmt) { return hasEffect(effectsOf(stmt)); };
    if (std::ranges::count_if(body, acts) != 1)
      return;
    const Stmt &stmt = *std::ranges::find_if(body, acts);
    if (isLoop(stmt))
      candidates.push_back(&stmt);
    const bool then = hasEffect(effectsOf(stmt.body));
    if (then != hasEffect(effectsOf(stmt.otherwise)))
      findCandidates(then ? stmt.body : stmt.otherwise);
  }

  [[nodiscard]] Refusal firstObstacle() const {
    std::optional<Refusal> first;
    // A search has no effect but to leave its loop.
    forEachStmt(piece.part.body, [&](const Stmt &stmt) {
      if (candidates.empty() && !first && isLoop(stmt))
        first = scalars.obstacleIn(stmt);
    });
    for (const Stmt *loop : candidates) {
      std::optional<Refusal> found = scalars.obstacleIn(*loop);
      const analysis::Independence answer =
          found ? analysis::Independence() : dependences.across(*loop);
      if (answer.writer)
        found = {Reason::Dependence, answer.writer->stmt->where,
                 fmt::format("'{}' may be {} as '{}' for another value of '{}'",
                             describe(answer.writer->load),
                             answer.other->writes ? "written" : "read",
                             describe(answer.other->load), describe(loop->target))};
      first = first ? first : found;
    }
    return first.value_or(Refusal{Reason::UnsupportedConstruct, piece.part.body[0].where,
                                  "no one loop holds all that the statement does"});
  }

  [[nodiscard]] Mapping independentLoops(Mapping mapping, bool conditional) const {
    std::set<Array> ignored = mapping.added;
    for (const auto &[array, copy] : mapping.privates)
      ignored.insert(array);
    // A place in source order is a place among the outermost loops.
    const bool ranked =
        piece.needsRank() || !mapping.privates.empty() ||
        std::ranges::any_of(mapping.added, [&](const Array &array) { return keepsOrder(array); });
    for (const Stmt *loop : candidates) {
      const Expr condition =
          scalars.obstacleIn(*loop) || !areWorkArrays(piece, mapping.privates, *loop)
              ? Expr()
              : dependences.across(*loop, ignored).condition;
      if (condition == boolean(true) || (condition && conditional)) {
        mapping.threads.push_back(loop);
        mapping.condition = binary(Op::And, mapping.condition, condition);
      } else if (ranked) {
        break;
      }
    }
    while (mapping.threads.size() > 1) {
      const auto shortest =
          ranked ? mapping.threads.end() - 1
                 : std::ranges::min_element(mapping.threads, {},
                                            [](const Stmt *loop) { return guessTrips(*loop); });
      const double trips = guessTrips(**shortest);
      if (mapping.threads.size() <= MostAxes &&
          (trips > ShortLoop || threadsOf(mapping) < EnoughThreads * trips))
        break;
      mapping.threads.erase(shortest);
    }
    dropShiftingLoops(mapping.threads);
    return mapping;
  }

  /// A thread keeps its iteration's number. If a serial loop round it moves the start, that is
  /// another value of the counter each time.
  void dropShiftingLoops(Loops &threads) const {
    for (std::size_t at = 0; at < threads.size();) {
      const auto outside = std::ranges::find(candidates, threads[at]) - candidates.begin();
      if (accesses.varies(threads[at]->value) && std::cmp_not_equal(outside, at))
        threads.erase(threads.begin() + static_cast<std::ptrdiff_t>(at));
      else
        ++at;
    }
  }

  [[nodiscard]] bool startsWithFor() const {
    return !candidates.empty() && candidates[0]->kind == Kind::For;
  }

  [[nodiscard]] Mapping withPrivateArrays() const {
    Mapping mapping;
    if (startsWithFor())
      mapping.privates = findWorkArrays(piece, division, *candidates[0]);
    return mapping.privates.empty() ? mapping : independentLoops(std::move(mapping), false);
  }

  [[nodiscard]] bool keepsOrder(const Array &array) const {
    return isOrdered(piece, array, options.arithmetic);
  }

  [[nodiscard]] Mapping withAdditions() const {
    Mapping mapping;
    if (startsWithFor())
      mapping.added = findAddedArrays(piece, dependences, *candidates[0]);
    if (mapping.added.empty())
      return mapping;
    mapping = independentLoops(std::move(mapping), false);
    for (const Array &array : mapping.added)
      if (keepsOrder(array) && !hasFixedCount(piece, array, mapping.threads))
        return {};
    return mapping;
  }

  void adopt(Mapping mapping) {
    piece.threads = std::move(mapping.threads);
    piece.axes = orderAxes(piece);
    piece.condition = mapping.condition;
    piece.privates = std::move(mapping.privates);
    for (const Array &array : mapping.added)
      (keepsOrder(array) ? piece.scatters : piece.atomics).insert(array);
  }

  bool mapWavefront() {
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
    loops.resize(std::min(loops.size(), MostAxes));
    if (loops.size() < 2 || piece.needsRank() || !piece.results.empty())
      return false;
    static const std::vector<std::vector<int>> choices{{1, 1, 1}, {2, 1, 1}, {3, 2, 1}, {4, 2, 1}};
    for (const std::vector<int> &choice : choices) {
      const std::vector<int> weights(choice.end() - std::ssize(loops), choice.end());
      if (!dependences.allowsWavefront(loops, weights))
        continue;
      piece.solved = loops.back();
      piece.weights = weights;
      loops.pop_back();
      adopt({loops});
      return true;
    }
    return false;
  }

  Piece &piece;
  const analysis::Accesses &accesses;
  const Division &division;
  const Options &options;
  Scalars scalars;
  analysis::Dependences dependences;
  Loops candidates;
};

} // namespace

OrRefusal<PiecePtr> mapThreads(Part part, const Division &division, const Options &options) {
  analysis::spellOutExtrema(part.body, part.readLater());
  // The place of a maximum needs the maximum, though nothing may read that afterwards.
  for (const auto &[searched, entry] : part.initial)
    if (const auto found = analysis::findReduction(part.body, searched);
        found && !found->companions.empty())
      part.finals.try_emplace(searched, variable(searched->name, searched->type));
  auto piece = std::make_unique<Piece>(std::move(part));
  if (piece->accesses.refusal)
    return *piece->accesses.refusal;
  if (std::optional<Refusal> refusal = Mapper(*piece, division, options).run())
    return *refusal;
  return piece;
}

} // namespace looplift::plan
