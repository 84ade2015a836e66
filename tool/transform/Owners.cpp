// Gives threads to the loops of a nest whose cells data choose, on terms that the device settles.
//   for (c...) for (p = head[c]; p >= 0; p = next[p]) for (q...) f[p] += ...;   threads claim f[p]
//   for (i...) a[list[i]] = b[i];                      the last store to each cell wins
//   for (p...) { next[p] = head[c]; head[c] = p; }     those with one c run in turn
// It only guesses which loops have cells of their own. The pass `claims` makes that safe.
#include "analysis/IndexLists.h"
#include "analysis/Overlap.h"
#include "analysis/Ranges.h"
#include "analysis/Reductions.h"
#include "analysis/Sources.h"
#include "analysis/Work.h"
#include "normalize/Normalize.h"
#include "transform/CountChain.h"
#include "transform/Rewriting.h"
#include "transform/Slices.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace looplift::transform {
namespace {

using namespace ir;
using analysis::Access;
using analysis::guessIterations;
using analysis::guessTrips;
using analysis::Mapping;
using Kind = Stmt::Kind;
using Uses = std::vector<const Access *>;

bool holds(const Stmt &outer, const Stmt *inner) {
  bool found = false;
  forEachStmt(outer.body, [&](const Stmt &stmt) { found = found || &stmt == inner; });
  return found;
}

/// A thread keeps its iteration's number, so a loop whose bounds are data counts from zero.
Body fromZero(Stmt loop) {
  const Expr counter = loop.target;
  const Expr first = variable(counter->name + "_first", counter->type);
  const Expr count = variable(counter->name + "_count", Type::I64);
  const Expr value = variable(counter->name, counter->type);
  Body result{assign(first, loop.value, loop.where), assign(count, tripBound(loop), loop.where)};
  substitute(loop.body, {{counter, value}});
  loop.target = variable(counter->name, Type::I64);
  const Polynomial reached = polynomialOf(first) + (Polynomial::atom(loop.target) * loop.step);
  loop.body.insert(loop.body.begin(),
                   assign(value, convert(counter->type, reached.toExpr()), loop.where));
  std::tie(loop.value, loop.limit, loop.step) = std::tuple(constant(0), count, 1);
  result.push_back(std::move(loop));
  return result;
}

std::string remarkOn(const Array &array, Ownership ownership) {
  static constexpr std::array remarks{"if no two threads claim one cell of '{}'",
                                      "last store to each cell of '{}'",
                                      "in turn for each cell of '{}'"};
  return fmt::format(fmt::runtime(remarks.at(static_cast<std::size_t>(ownership))), array.name());
}

class Finder {
public:
  Finder(const NestPtr &nest, SiteIR &site, Context &context)
      : nest(nest), site(site), context(context), target(context.target),
        accesses(context.analyses.accesses(nest)), usual(mappingOf(nest)),
        candidates(analysis::candidatesIn(nest->body)) {}

  /// Null if the nest is best left as it is.
  NestPtr run() {
    if (candidates.empty() || candidates[0]->kind != Kind::For ||
        !accesses.isRectangular(*candidates[0]) || !followsData())
      return nullptr;
    liveness.emplace(nest->body, ExprSet());
    if (!findArrays())
      return nullptr;
    findLoops();
    if (loops.empty() || loops[0] != candidates[0] || (owned.empty() && !chain) ||
        (loops.size() > 1 &&
         guessIterations({loops.begin(), loops.end() - 1}) < target.fewestThreads))
      return nullptr;
    findLastStores();
    NestPtr made = make();
    const Mapping *mapping = mappingOf(made);
    if (!mapping || !isBetter(*mapping))
      return nullptr;
    if (!mapping->needsRewriting() && findTurns())
      made = make();
    return adopt(std::move(made));
  }

private:
  /// What the nest does to an array that stands in the way of its outermost loop.
  struct Owned {
    /// Those that may be of a written cell.
    Uses uses;
    std::vector<analysis::Sources> writes;
    bool isOnlyAdded;
    /// An iteration uses one element of it.
    bool isSingle = false;
    /// It is in the way only if a row runs over into the next.
    bool hasOpenRows = false;
    Ownership ownership = Ownership::Claim;
  };

  [[nodiscard]] const Mapping *mappingOf(const NestPtr &one) const {
    return std::get_if<Mapping>(&context.analyses.mapping(one, site));
  }

  /// Whether it may have a chain, or a store that data direct. Most nests are done with here.
  [[nodiscard]] bool followsData() const {
    const auto startsByData = [&](const Stmt *loop) { return !accesses.isPure(loop->value); };
    return llvm::any_of(candidates, [](const Stmt *loop) { return loop->kind == Kind::Loop; }) ||
           llvm::any_of(accesses.all, [&](const Access &access) {
             return access.writes && (!accesses.isPure(access.load[0]) ||
                                      llvm::any_of(access.context.loops, startsByData));
           });
  }

  [[nodiscard]] bool isShort(const Stmt &loop) const {
    return guessTrips(loop) <= static_cast<double>(target.mostMembers);
  }

  [[nodiscard]] bool hasLongLoop(const Stmt &outer) const {
    bool found = false;
    forEachStmt(outer.body,
                [&](const Stmt &stmt) { found = found || (isLoop(stmt) && !isShort(stmt)); });
    return found;
  }

  [[nodiscard]] bool moves(const Stmt &loop, const Owned &array) const {
    return llvm::all_of(array.writes,
                        [&](const auto &sources) { return sources.movesWith(loop, *liveness); });
  }

  /// The indices of its struct, or of its few cells that a short loop goes over.
  [[nodiscard]] std::vector<Polynomial> elementOf(const Access &access) const {
    std::vector<Polynomial> indices = analysis::CellPlace(access.load).indices;
    Polynomial &byte = indices.back();
    for (const Stmt *loop : access.context.loops)
      if (isShort(*loop))
        byte = byte - Polynomial({loop->target}, byte.coefficient({loop->target}));
    const std::int64_t offset = byte.coefficient({});
    const std::int64_t size = (byte - offset).content();
    byte += size == 0 ? -offset : -llvm::mod(offset, size);
    return indices;
  }

  /// A table of owners tells cells apart by their first bytes.
  static bool meetWhole(const Uses &uses) {
    return llvm::all_of(uses, [&](const Access *a) {
      return a->byte.content() % a->width() == 0 && llvm::all_of(uses, [&](const Access *b) {
               return a->width() == b->width() || analysis::areOtherMembers(*a, *b);
             });
    });
  }

  /// Whether the additions seem to be a sum for each of a list's cells, and no histogram.
  [[nodiscard]] bool addsToOwnCells(const Owned &array) const {
    const Access &use = *array.uses[0];
    const auto isLookedUp = [&](const Stmt *loop) {
      return loop->kind == Kind::For && anyOf(use.load[0], [&](Expr part) {
               return part->op == Op::Load && mentions(part, loop->target);
             });
    };
    const Stmt *last = nullptr;
    for (const Stmt *loop : candidates)
      if (moves(*loop, array) && (!isShort(*loop) || isLookedUp(loop)))
        last = loop;
    bool repeats = false;
    forEachStmt(nest->body, [&](const Stmt &loop) {
      repeats = repeats ||
                (isLoop(loop) && !isShort(loop) && holds(loop, use.stmt) && !moves(loop, array));
    });
    return context.owning != Owning::Scattered && array.isSingle && last && !isShort(*last) &&
           !array.writes[0].hasFloats() &&
           (repeats || (last != candidates[0] && !isLookedUp(last)));
  }

  /// None if its iterations are more likely to depend on each other.
  [[nodiscard]] std::optional<Owned> study(const Array &array, bool hasOpenRows) const {
    Owned found{.isOnlyAdded = !hasOpenRows && analysis::isOnlyAddedTo(accesses, array),
                .hasOpenRows = hasOpenRows};
    std::set<std::vector<Polynomial>> used;
    std::set<std::vector<Polynomial>> written;
    for (const Access *access : accesses.to(array)) {
      if (analysis::isUntouched(*access, accesses))
        continue;
      found.uses.push_back(access);
      used.insert(elementOf(*access));
      if (!access->writes)
        continue;
      written.insert(elementOf(*access));
      const analysis::Sources &sources = found.writes.emplace_back(*access, nest->body);
      if ((!sources.hasData() && !hasOpenRows) || !sources.movesWith(*candidates[0], *liveness))
        return std::nullopt;
    }
    found.isSingle = used.size() == 1;
    const bool isLikely = found.isOnlyAdded
                              ? addsToOwnCells(found)
                              : used == written || (usual && usual->listed.contains(array));
    if (array.space != Space::Mirror || !isLikely || !meetWhole(found.uses))
      return std::nullopt;
    return found;
  }

  /// Whether the nest itself works out how far it goes along the rows of a flat array, as in
  /// `near[i * most + count++] = j`. Then the host cannot well tell that they keep apart.
  [[nodiscard]] bool hasOpenRows(const Array &array) const {
    const ExprSet changing = analysis::findChangingLoads(accesses, site);
    const auto isWorkedOut = [&](Expr part) {
      return changing.contains(part) || (part->op == Op::Load && isFloat(part->type)) ||
             (part->op == Op::Variable && !accesses.isPure(part));
    };
    return llvm::any_of(accesses.to(array), [&](const Access *access) {
      const auto isOpen = [&](const Polynomial &subscript) {
        return anyOf(subscript.toExpr(), isWorkedOut) &&
               !analysis::Ranges(accesses, access->context,
                                 analysis::findVariableRanges(*nest, accesses))
                    .of(subscript);
      };
      return access->writes &&
             llvm::any_of(llvm::drop_begin(access->subscripts, access->rows().size() + 1), isOpen);
    });
  }

  /// False if an array stands in the way whatever this pass does.
  bool findArrays() {
    const Stmt &outer = *candidates[0];
    const std::set<Array> copied = context.analyses.workArrays(nest).of(outer);
    const bool isSettled = usual && usual->listed.empty() && usual->scattered.empty() &&
                           guessIterations(usual->loops) >= target.enoughThreads;
    for (const Array &array : accesses.written) {
      if (copied.contains(array) || llvm::any_of(accesses.to(array), std::mem_fn(&Access::reduces)))
        continue;
      std::set<Array> others = accesses.written;
      others.erase(array);
      const bool isApart = isSettled || nest->apart.contains(array) ||
                           context.analyses.dependences(nest).across(outer, others).condition;
      if (isApart && !hasOpenRows(array))
        continue;
      if (std::optional<Owned> found = study(array, isApart))
        owned.emplace(array, std::move(*found));
      else if (!isApart && !analysis::isOnlyAddedTo(accesses, array))
        return false;
    }
    return true;
  }

  /// A claim stands in front of a statement of the thread's own, which no companion of a Reduce is.
  [[nodiscard]] bool holdsAllUses(const Stmt &loop) const {
    const std::vector<const Stmt *> results = resultsOf(*nest);
    return llvm::all_of(llvm::make_second_range(owned), [&](const Owned &array) {
      return llvm::all_of(array.uses, [&](const Access *use) {
        return holds(loop, use->stmt) && llvm::none_of(results, [&](const Stmt *result) {
                 return holds(*result, use->stmt);
               });
      });
    });
  }

  void findLoops() {
    bool isBand = true;
    for (const Stmt *loop : candidates) {
      isBand = isBand && loop->kind == Kind::For && accesses.isRectangular(*loop);
      // Iterations that each use several elements of a list would meet, as pairs in a cell do.
      const auto suits = [&](const Owned &array) {
        return moves(*loop, array) && (array.isSingle || isBand || onlyStores(array));
      };
      if (!llvm::all_of(llvm::make_second_range(owned), suits) || !holdsAllUses(*loop))
        continue;
      if (loop->kind == Kind::Loop) {
        chain = hasLongLoop(*loop) ? countChain(*loop, accesses, *liveness) : std::nullopt;
        if (chain)
          loops.push_back(loop);
        return;
      }
      loops.push_back(loop);
    }
  }

  static bool onlyStores(const Owned &array) {
    return llvm::all_of(array.uses, [](const Access *use) { return use->writes; });
  }

  /// The order of stores is that of the threads if no other loop is round theirs.
  void findLastStores() {
    if (!std::equal(loops.begin(), loops.end(), candidates.begin()))
      return;
    for (Owned &array : llvm::make_second_range(owned))
      if (onlyStores(array) && !array.hasOpenRows &&
          canRunAhead(sliceTo(nest->body, array.uses), accesses))
        array.ownership = Ownership::LastStore;
  }

  /// A thread that takes turns has no one place in the source's order.
  bool findTurns() {
    if (loops.size() > 1 || llvm::any_of(resultsOf(*nest), [](const Stmt *result) {
          return result->reduction.kind != Reduction::Kind::Fold || isOrderedSum(*result);
        }))
      return false;
    for (const Access &access : accesses.all) {
      const auto found = owned.find(access.array());
      if (found == owned.end())
        continue;
      Owned &array = found->second;
      if (array.uses[0] == &access && array.ownership == Ownership::Claim && array.isSingle &&
          !array.isOnlyAdded && !array.hasOpenRows && access.guards.empty() &&
          llvm::none_of(
              llvm::drop_begin(candidates),
              [&](const Stmt *inner) { return !isShort(*inner) && moves(*inner, array); }) &&
          canRunAhead(sliceTo(nest->body, {&access}), accesses)) {
        array.ownership = Ownership::Turns;
        return true;
      }
    }
    return false;
  }

  [[nodiscard]] NestPtr make() const {
    Nest made = *nest;
    made.body = expanded(nest->body, [&](const Stmt &original, Stmt stmt) {
      if (!llvm::is_contained(loops, &original))
        return Body{std::move(stmt)};
      const bool isData =
          stmt.kind == Kind::For && (!accesses.isPure(stmt.value) || !accesses.isPure(stmt.limit));
      Body list = stmt.kind == Kind::Loop ? *chain
                  : isData                ? fromZero(std::move(stmt))
                                          : Body{std::move(stmt)};
      made.owners.counters.insert(list.back().target);
      return list;
    });
    normalize::removeDeadCode(made.body, {});
    for (const auto &[array, found] : owned) {
      made.owners.arrays[array] = found.ownership;
      made.owners.steer = made.owners.steer || (found.ownership != Ownership::LastStore &&
                                                analysis::isSteeredByStores(nest->body, accesses));
      made.remarks.push_back(remarkOn(array, found.ownership));
    }
    return share(std::move(made));
  }

  [[nodiscard]] bool isBetter(const Mapping &mapping) const {
    if (mapping.loops.empty() || mapping.loops[0]->target != candidates[0]->target)
      return false;
    return !usual || guessIterations(mapping.loops) > guessIterations(usual->loops) ||
           llvm::any_of(owned, [&](const auto &entry) {
             return usual->scattered.contains(entry.first) || usual->listed.contains(entry.first) ||
                    (entry.second.hasOpenRows &&
                     guessIterations(mapping.loops) == guessIterations(usual->loops));
           });
  }

  /// An inspector's answer is kept, and costs the launch no wait. So that comes first, unless the
  /// list is sure to change.
  NestPtr adopt(NestPtr made) const {
    const auto arrays = llvm::make_second_range(owned);
    if (usual && !usual->listed.empty() && context.owning == Owning::Inspected &&
        llvm::none_of(arrays, [](const Owned &array) { return array.writes[0].hasFloats(); })) {
      site.fallsBackTo = Owning::Claimed;
      return nullptr;
    }
    if (!site.fallsBackTo &&
        llvm::any_of(arrays, [](const Owned &array) { return array.isOnlyAdded; }))
      site.fallsBackTo = Owning::Scattered;
    // The outer loop may be one over colours, of which each has a list without repeats.
    const bool claims = llvm::any_of(
        arrays, [](const Owned &array) { return array.ownership == Ownership::Claim; });
    const Stmt &inner = *candidates.back();
    site.isDoubtful =
        site.isDoubtful ||
        (claims && !site.fallsBackTo && candidates.size() > 1 &&
         guessTrips(inner) >= target.enoughThreads && !hasLongLoop(inner) &&
         llvm::all_of(arrays, [&](const Owned &array) { return moves(inner, array); }));
    return made;
  }

  const NestPtr &nest;
  SiteIR &site;
  Context &context;
  const Target &target;
  const analysis::Accesses &accesses;
  /// The nest's mapping as it stands, or null.
  const Mapping *usual;
  Loops candidates;
  std::optional<Liveness> liveness;
  std::map<Array, Owned> owned;
  /// Those that are to have threads. Only the last may be a Loop, which becomes `chain`.
  Loops loops;
  std::optional<Body> chain;
};

} // namespace

Outcome findOwners(SiteIR site, Context &context) {
  return forEachNest(site, [&](const NestPtr &nest) {
    const NestPtr made = Finder(nest, site, context).run();
    return unchanged(made ? made : nest);
  });
}

} // namespace looplift::transform
