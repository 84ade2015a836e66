#include "plan/Threads.h"

#include "analysis/Dependences.h"
#include "analysis/Presburger.h"
#include "ir/Liveness.h"
#include "ir/Print.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <cmath>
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
constexpr std::int64_t LargestLocalArray = 1024;

ExprSet keysOf(const ExprMap &map) {
  ExprSet keys;
  for (const auto &[key, value] : map)
    keys.insert(key);
  return keys;
}

/// The access's byte, with each loop counted from its start: the start of a tile moves all of it.
Polynomial fromStarts(const Access &access) {
  Expr byte = access.byte.toExpr();
  for (const Stmt *loop : llvm::reverse(access.context.loops))
    byte = substitute(byte, {{loop->target, binary(Op::Add, loop->target, loop->value)}});
  return polynomialOf(byte);
}

/// How far apart neighbouring iterations lie in memory, summed over the accesses.
double spread(const Piece &piece, const Stmt &loop) {
  constexpr double LineBytes = 128;
  const auto uses = [&](Expr atom) { return mentions(atom, loop.target); };
  double total = 0;
  for (const Access &access : piece.accesses.all) {
    double far = 0;
    const Polynomial moving = fromStarts(access).termsWith(uses);
    for (const auto &[monomial, coefficient] : moving.terms()) {
      const double bytes = std::abs(static_cast<double>(coefficient * loop.step));
      far = std::max(far, monomial.size() > 1
                              ? static_cast<double>(monomial.size())
                              : std::min(bytes / LineBytes, 1 + (std::log(bytes) / 50)));
    }
    for (std::size_t table = 0; table < access.rows.size(); ++table)
      if (access.rows[table].hasAtom(uses))
        far = std::max(far, static_cast<double>(access.rows.size() - table + 1));
    total += access.writes ? 2 * far : far;
  }
  return total;
}

/// One way to give the nest threads.
struct Mapping {
  Loops threads;
  Expr condition = boolean(true);
  std::set<Array> added;
  std::map<Array, PrivateArray> privates;
};

class Mapper {
public:
  Mapper(Piece &piece, const Division &division, const Options &options)
      : piece(piece), accesses(piece.accesses), division(division), options(options),
        finals(keysOf(piece.part.finals)), liveness(piece.part.body, {}, finals),
        dependences(accesses) {}

  std::optional<Refusal> run() {
    findResults();
    findCandidates(piece.part.body);
    bool loops = false;
    forEachStmt(piece.part.body, [&](const Stmt &stmt) { loops = loops || isLoop(stmt); });
    if (!loops)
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
    double count = mapping.threads.empty() ? 0 : 1;
    for (const Stmt *loop : mapping.threads)
      count *= guessTrips(*loop);
    return count;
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

  void findResults() {
    for (const Expr final : finals) {
      std::optional<Result> found = liveness.atStart().contains(final)
                                        ? analysis::findReduction(piece.part.body, final)
                                        : std::nullopt;
      if (!found || !piece.part.initial.contains(final))
        continue;
      if (options.arithmetic == Arithmetic::Exact && found->kind == Result::Kind::Fold &&
          isFloat(final->type)) {
        inexactSums.insert(final);
        continue;
      }
      reduced.insert(final);
      reduced.insert(found->companions.begin(), found->companions.end());
      piece.results.push_back(std::move(*found));
    }
    for (const Expr final : finals)
      if (!reduced.contains(final))
        piece.results.push_back({Result::Kind::Last, final});
  }

  [[nodiscard]] bool hasEffect(const Effects &effects) const {
    return !effects.stored.empty() || std::ranges::any_of(finals, [&](Expr final) {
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

  [[nodiscard]] std::optional<Refusal> scalarObstacle(const Stmt &loop) const {
    if (loop.kind != Kind::For)
      return Refusal{Reason::UncountedLoop, loop.where,
                     "the number of iterations is not known when the loop starts"};
    const Effects effects = effectsOf(loop.body);
    if (!effects.left.empty())
      return Refusal{Reason::EarlyExit, loop.where, "the loop may be left before its end"};
    for (const Expr storage : effects.assigned) {
      if (reduced.contains(storage) ||
          (!liveness.atHead(loop).contains(storage) && !liveness.after(loop).contains(storage)))
        continue;
      Location where = loop.where;
      forEachStmt(loop.body, [&](const Stmt &stmt) {
        if (stmt.kind == Kind::Assign && storageSetBy(stmt) == storage)
          where = stmt.where;
      });
      if (inexactSums.contains(storage))
        return Refusal{Reason::ExactArithmetic, where,
                       fmt::format("the sum '{}' must keep its order", describe(storage))};
      return Refusal{
          Reason::CarriedScalar, where,
          fmt::format("'{}' carries a value from one iteration to the next", describe(storage))};
    }
    return std::nullopt;
  }

  [[nodiscard]] Refusal firstObstacle() const {
    std::optional<Refusal> first;
    // A search has no effect but to leave its loop.
    forEachStmt(piece.part.body, [&](const Stmt &stmt) {
      if (candidates.empty() && !first && isLoop(stmt))
        first = scalarObstacle(stmt);
    });
    for (const Stmt *loop : candidates) {
      std::optional<Refusal> found = scalarObstacle(*loop);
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
        std::ranges::any_of(mapping.added, [&](const Array &array) { return isOrdered(array); });
    for (const Stmt *loop : candidates) {
      const Expr condition = scalarObstacle(*loop) || !keepsPrivate(mapping, *loop)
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

  [[nodiscard]] std::vector<const Access *> accessesTo(const Array &array, bool writes) const {
    std::vector<const Access *> found;
    for (const Access &access : accesses.all)
      if (access.array == array && access.writes == writes)
        found.push_back(&access);
    return found;
  }

  /// Whether every iteration of the loop fills the same cells of the array before it reads them.
  [[nodiscard]] bool isWorkArray(const Array &array, const PrivateArray &copy,
                                 const Stmt &loop) const {
    const auto uses = [&](Expr expr) { return expr && mentions(expr, loop.target); };
    const auto isUniform = [&](const Access *write) {
      const analysis::Context &context = write->context;
      return context.exact &&
             !write->byte.hasAtom([&](Expr atom) { return !accesses.isPure(atom); }) &&
             std::ranges::none_of(context.conditions, uses) &&
             std::ranges::all_of(context.loops,
                                 [&](const Stmt *other) { return accesses.isRectangular(*other); });
    };
    const std::vector<const Access *> writes = accessesTo(array, true);
    return std::ranges::all_of(writes,
                               [&](const Access *write) {
                                 return write->context.isInside(loop) &&
                                        !write->byte.hasAtom(uses) &&
                                        write->load->type == writes[0]->load->type &&
                                        (!copy.readAfterwards || isUniform(write));
                               }) &&
           std::ranges::all_of(accessesTo(array, false), [&](const Access *read) {
             return read->context.isInside(loop) && read->load->type == writes[0]->load->type &&
                    analysis::Meetings::alwaysWrittenBefore(accesses, *read, writes, loop);
           });
  }

  [[nodiscard]] bool keepsPrivate(const Mapping &mapping, const Stmt &loop) const {
    return std::ranges::all_of(mapping.privates, [&](const auto &entry) {
      return isWorkArray(entry.first, entry.second, loop);
    });
  }

  [[nodiscard]] Mapping withPrivateArrays() const {
    Mapping mapping;
    for (const auto &[array, strides] : accesses.strides) {
      if (!array.tables.empty() || candidates.empty() || candidates[0]->kind != Kind::For)
        continue;
      const auto size = division.objectBytes.find(array.root);
      const bool local = size != division.objectBytes.end() && size->second <= LargestLocalArray;
      const PrivateArray copy{local ? size->second : 0, !division.deadRoots.contains(array.root) ||
                                                            division.parts.size() > 1};
      if (isWorkArray(array, copy, *candidates[0]))
        mapping.privates[array] = copy;
    }
    return mapping.privates.empty() ? mapping : independentLoops(std::move(mapping), false);
  }

  [[nodiscard]] bool isOrdered(const Array &array) const {
    const Access &write = piece.firstWriteTo(array);
    return isFloat(write.load->type) && (options.arithmetic != Arithmetic::Fast ||
                                         analysis::addendOf(*write.stmt)->type != write.load->type);
  }

  [[nodiscard]] Mapping withAdditions() const {
    Mapping mapping;
    for (const auto &[array, strides] : accesses.strides) {
      if (candidates.empty() || candidates[0]->kind != Kind::For ||
          !analysis::isOnlyAddedTo(accesses, array) || piece.firstWriteTo(array).width() < 4)
        continue;
      std::set<Array> others;
      for (const auto &[other, unused] : accesses.strides)
        if (other != array)
          others.insert(other);
      if (dependences.across(*candidates[0], others).condition != boolean(true))
        mapping.added.insert(array);
    }
    if (mapping.added.empty())
      return mapping;
    mapping = independentLoops(std::move(mapping), false);
    for (const Array &array : mapping.added)
      for (const Access *write : accessesTo(array, true))
        if (isOrdered(array) && !hasFixedCount(*write, mapping))
          return {};
    return mapping;
  }

  /// Whether a thread makes no more of these additions than its loops' bounds say.
  [[nodiscard]] bool hasFixedCount(const Access &write, const Mapping &mapping) const {
    bool inWhile = false;
    forEachStmt(piece.part.body, [&](const Stmt &loop) {
      if (loop.kind == Kind::Loop)
        forEachStmt(loop, [&](const Stmt &stmt) { inWhile = inWhile || &stmt == write.stmt; });
    });
    return !inWhile && std::ranges::all_of(write.context.loops, [&](const Stmt *loop) {
      return accesses.isRectangular(*loop) || std::ranges::count(mapping.threads, loop) > 0;
    });
  }

  void adopt(Mapping mapping) {
    piece.threads = piece.axes = std::move(mapping.threads);
    piece.condition = mapping.condition;
    piece.privates = std::move(mapping.privates);
    for (const Array &array : mapping.added)
      (isOrdered(array) ? piece.scatters : piece.atomics).insert(array);
    std::ranges::sort(piece.axes, {}, [&](const Stmt *loop) {
      return std::pair(spread(piece, *loop), -std::ssize(accesses.loops.at(loop).context.loops));
    });
  }

  bool mapWavefront() {
    // A loop that no written subscript uses is a time loop, and stays round the launches.
    const auto suits = [&](const Stmt *loop) {
      return !scalarObstacle(*loop) && accesses.isRectangular(*loop) && std::abs(loop->step) == 1 &&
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
  ExprSet finals;
  Liveness liveness;
  analysis::Dependences dependences;
  ExprSet reduced;
  ExprSet inexactSums;
  Loops candidates;
};

} // namespace

OrRefusal<PiecePtr> mapThreads(Part part, const Division &division, const Options &options) {
  analysis::spellOutExtrema(part.body, keysOf(part.finals));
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
