// Makes it safe for threads to use the cells that data choose, on the terms of the pass `owners`.
//   Claim       require claimToStore(f(p), thread); f(p) += ...
//   LastStore   a nest in front bids for each cell; then  if (wins(a(list(i)), i)) a(list(i)) = ...
//   Turns       a nest in front notes each iteration's cell; then one thread runs all with that
//   cell
// Claims alone prove that no cell passes between threads, so turns are claimed too. The calls are
// those of looplift/device/owners.h.
#include "analysis/IndexLists.h"
#include "analysis/Overlap.h"
#include "ir/Intrinsic.h"
#include "ir/site/Checks.h"
#include "transform/HeldCells.h"
#include "transform/Invariants.h"
#include "transform/Pass.h"
#include "transform/Rewriting.h"
#include "transform/Slices.h"

#include <llvm/ADT/STLExtras.h>

namespace looplift::transform {
namespace {

using namespace ir;
using analysis::Access;
using analysis::Accesses;
using analysis::CellPlace;

/// A turn takes a device some hundred times as long as the host. So a thread may have so many, and
/// a share of all the iterations.
constexpr std::int64_t FewTurns = 4096;
constexpr std::int64_t ShareOfTurns = 256;

class Claimer {
public:
  Claimer(const Nest &nest, SiteIR &site) : nest(nest), site(site) {
    Polynomial place;
    Polynomial count = 1;
    for (const Stmt *loop : parallelLoopsOf(nest)) {
      const Expr most = loop->schedule.mostTrips;
      const Polynomial trips =
          polynomialOf(most ? binary(Op::Max, most, constant(0)) : tripCount(*loop));
      place = (place * trips) + polynomialOf(iterationOf(*loop));
      count = count * trips;
    }
    threads = count.toExpr();
    Body &iteration = innermost().body;
    iteration.insert(iteration.begin(), assign(rank, place.toExpr(), nest.where()));
  }

  Nests run() && {
    Nests nests;
    addTables();
    if (Body ahead = sliceAhead(); !ahead.empty())
      nests.push_back(share({.guard = nest.guard,
                             .body = std::move(ahead),
                             .initial = nest.initial,
                             .owners = nest.owners,
                             .onlyChecks = true}));
    keepLastStores();
    std::set<Array> claimed;
    for (const auto &[array, ownership] : nest.owners.arrays)
      if (ownership != Ownership::LastStore)
        claimed.insert(array);
    held = holdCells(nest.body, innermost(), claimed);
    addClaims(nest.body);
    hoistInvariants(nest.body);
    if (turns)
      takeTurns(innermost());
    nests.push_back(share(std::move(nest)));
    return nests;
  }

private:
  Stmt &innermost() {
    Stmt *found = nullptr;
    changeEachStmt(nest.body, [&](Stmt &stmt) { found = stmt.isParallel() ? &stmt : found; });
    return *found;
  }

  /// None for a cell that no thread need own.
  [[nodiscard]] std::optional<Ownership> termsOf(const Access &access,
                                                 const Accesses &accesses) const {
    const auto found = nest.owners.arrays.find(access.array());
    if (found == nest.owners.arrays.end() || analysis::isUntouched(access, accesses))
      return std::nullopt;
    return found->second;
  }

  void addTables() {
    const Accesses accesses(nest.body);
    for (const Access &access : accesses.all) {
      const std::optional<Ownership> terms = termsOf(access, accesses);
      if (!terms)
        continue;
      const Array &array = access.array();
      const auto [entry, isNew] = tables.try_emplace(array);
      OwnerTable &table = entry->second;
      if (isNew)
        table = {variable(array.name() + "_owners", Type::Pointer), array, access.width(), threads};
      table.cellBytes = std::min(table.cellBytes, access.width());
    }
    for (const auto &[array, table] : tables) {
      site.ownerTables.push_back(table);
      if (nest.owners.arrays.at(array) != Ownership::Turns)
        continue;
      OwnerTable &order = site.ownerTables.emplace_back(table);
      order.address = turns = variable(array.name() + "_turns", Type::Pointer);
      order.isOfTurns = true;
      owner = variable("owner", Type::I64);
    }
  }

  [[nodiscard]] Expr ask(Intrinsic function, Expr table, Expr cell, Expr who) const {
    return call(function, Type::Bool,
                {table, integer(Type::I32, tables.at(arrayOf(cell)).cellBytes), cell, who});
  }

  [[nodiscard]] Expr askOwners(Intrinsic function, Expr cell, Expr who) const {
    return ask(function, tables.at(arrayOf(cell)).address, cell, who);
  }

  /// Empty if there is nothing to bid for or to note.
  [[nodiscard]] Body sliceAhead() const {
    const Accesses accesses(nest.body);
    std::vector<const Access *> visited;
    bool hasKey = false;
    for (const Access &access : accesses.all)
      if (const std::optional<Ownership> terms = termsOf(access, accesses);
          terms == Ownership::LastStore ||
          (terms == Ownership::Turns && !std::exchange(hasKey, true)))
        visited.push_back(&access);
    if (visited.empty())
      return {};
    Body slice = sliceTo(nest.body, visited, binary(Op::GreaterEqual, rank, constant(0)));
    changeEachStmt(slice, [&](Stmt &stmt) {
      if (stmt.kind == Stmt::Kind::Visit)
        stmt.value = nest.owners.arrays.at(arrayOf(stmt.target)) == Ownership::Turns
                         ? ask(Intrinsic::NoteTurn, turns, stmt.target, rank)
                         : askOwners(Intrinsic::Bid, stmt.target, rank);
    });
    return slice;
  }

  void keepLastStores() {
    nest.body = expanded(nest.body, [&](const Stmt &, Stmt stmt) {
      const auto found =
          isStore(stmt) ? nest.owners.arrays.find(arrayOf(stmt.target)) : nest.owners.arrays.end();
      if (found == nest.owners.arrays.end() || found->second != Ownership::LastStore)
        return Body{std::move(stmt)};
      return Body{branch(askOwners(Intrinsic::Wins, stmt.target, rank), {stmt}, {}, stmt.where)};
    });
  }

  /// Whether it stores a held cell's variable to that cell, which was claimed when it was loaded.
  [[nodiscard]] bool isWriteBack(const Stmt &store) const {
    const auto found = held.find(store.value);
    return found != held.end() && found->second == store.target;
  }

  void addClaims(Body &body) const {
    const Accesses accesses(body);
    std::map<const Stmt *, Body> claims;
    std::map<const Stmt *, ExprSet> asked;
    for (const Access &access : accesses.all) {
      const Stmt &stmt = *access.stmt;
      if (termsOf(access, accesses).value_or(Ownership::LastStore) == Ownership::LastStore ||
          (access.writes && isWriteBack(stmt)) || asked[&stmt].contains(access.load))
        continue;
      const bool stores = llvm::any_of(accesses.to(access.array()), [&](const Access *other) {
        return other->writes && CellPlace(other->load) == CellPlace(access.load);
      });
      Stmt claim = threadCheck(
          askOwners(stores ? Intrinsic::ClaimToStore : Intrinsic::ClaimToLoad, access.load, owner),
          ClashMark, stmt.where);
      for (const Expr guard : llvm::reverse(access.guards))
        claim = branch(guard, {claim}, {}, stmt.where);
      if (access.guards.empty())
        asked[&stmt].insert(access.load);
      claims[&stmt].push_back(std::move(claim));
    }
    body = expanded(body, [&](const Stmt &original, Stmt stmt) {
      Body list = std::move(claims[&original]);
      list.push_back(std::move(stmt));
      return list;
    });
  }

  /// The threads go along the iterations as they are sorted by their cells. One at the start of a
  /// cell's does them all.
  void takeTurns(Stmt &loop) const {
    const Location &where = loop.where;
    const Expr place = variable("turn", Type::I64);
    const Expr counter = variable(loop.target->name, loop.target->type);
    const Expr goesOn = call(Intrinsic::SharesTurn, Type::Bool, {turns, threads, place});
    const Polynomial reached =
        polynomialOf(loop.value) +
        (polynomialOf(call(Intrinsic::TurnAt, Type::I64, {turns, threads, place})) * loop.step);
    const Expr most =
        binary(Op::Add, binary(Op::Divide, threads, constant(ShareOfTurns)), constant(FewTurns));
    const unsigned label = newLabel();

    Body each = std::move(loop.body);
    substitute(each, {{loop.target, counter}});
    each.insert(each.begin(), assign(counter, convert(counter->type, reached.toExpr()), where));
    append(each, {assign(place, binary(Op::Add, place, constant(1)), where),
                  branch(unary(Op::Not, goesOn), {leave(label, where)}, {}, where),
                  threadCheck(binary(Op::Less, binary(Op::Subtract, place, owner), most), ClashMark,
                              where)});
    loop.body = {assign(owner, iterationOf(loop), where), assign(place, owner, where),
                 branch(unary(Op::Not, goesOn),
                        {ir::loop(label, std::move(each), where, loop.endLine)}, {}, where)};
  }

  Nest nest;
  SiteIR &site;
  /// On the host: how many there are.
  Expr threads;
  /// The iteration's place in the source's order, and the thread's number.
  Expr rank = variable("rank", Type::I64);
  Expr owner = rank;
  std::map<Array, OwnerTable> tables;
  /// The address of the iterations' order, if they take turns.
  Expr turns;
  /// As holdCells() gives them.
  ExprMap held;
};

} // namespace

Outcome claimCells(SiteIR site, Context & /*context*/) {
  return forEachNest(site, [&](const NestPtr &nest) -> NestOutcome {
    return Proved(nest->owners.arrays.empty() ? Nests{nest} : Claimer(*nest, site).run());
  });
}

} // namespace looplift::transform
