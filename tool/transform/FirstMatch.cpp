// Makes a search that stores nothing look for its least matching iteration, as for a minimum.
//   for (i...) if (a[i] > limit) { at = i; break; }
//   for (i...) if (a[i] > limit && i < first) { first = i; at_first = i; }     and then
//   if (first != none) at = at_first;
// The loop then runs past its match, as one whose threads make checks may: ir/site/Checks.h.
#include "ir/Address.h"
#include "normalize/Exits.h"
#include "normalize/Passes.h"
#include "transform/Pass.h"

#include <limits>

namespace looplift::transform {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

constexpr std::int64_t None = std::numeric_limits<std::int64_t>::max();

class Search {
public:
  /// `end` is left where the loop would have ended in any case.
  Search(Stmt &loop, unsigned end) : loop(loop), end(end), effects(effectsOf(loop)) {
    forEachStmt(loop, [&](const Stmt &stmt) {
      const Expr place = isStore(stmt) ? stmt.target : storageSetBy(stmt);
      if (place && stmt.kind != Kind::For && place->op != Op::Array && !atExit.contains(place)) {
        atExit[place] = variable(place->name, place->type);
        atFirst[place] = variable(place->name, place->type);
      }
    });
  }

  /// The loop with what must stand round it. None if it stores to a cell that it may not leave by.
  std::optional<Body> run() {
    isolateExits(loop.body);
    if (!effectsOf(loop).stored.empty())
      return std::nullopt;
    assumeFlagsClear();
    Stmt &inner = innermostOf(loop);
    const unsigned next = newLabel();
    inner.body = {block(next, expanded(inner.body, [&](const Stmt &, Stmt stmt) {
                          return isExit(stmt) ? Body{noteMatch(stmt), leave(next, stmt.where)}
                                              : Body{std::move(stmt)};
                        }))};

    Body all{assign(first, constant(None), loop.where), assign(way, zero(Type::I32), loop.where),
             loop};
    for (const unsigned label : effects.left) {
      Expr isTaken = binary(Op::NotEqual, first, constant(None));
      if (effects.left.size() > 1)
        isTaken = binary(Op::And, isTaken, binary(Op::Equal, way, numberOf(label)));
      Body &taken = all.emplace_back(branch(isTaken, {}, {}, loop.where)).body;
      for (const auto &[place, value] : atFirst)
        taken.push_back(assign(place, value, loop.where));
      if (label != end)
        taken.push_back(leave(label, loop.where));
    }
    return all;
  }

  Expr first = variable("first", Type::I64);

private:
  [[nodiscard]] bool isExit(const Stmt &stmt) const {
    return stmt.kind == Kind::Leave && effects.left.contains(stmt.label);
  }

  [[nodiscard]] Expr numberOf(unsigned label) const {
    return integer(Type::I32, std::distance(effects.left.find(label), effects.left.end()));
  }

  [[nodiscard]] bool onlyExits(const Stmt &stmt) const {
    return std::ranges::includes(effects.left, effectsOf(stmt).left);
  }

  /// Lets what surely ends in an exit work on copies, so that later iterations see none of it.
  void isolateExits(Body &list) const {
    auto start = list.end();
    if (normalize::alwaysExits(list, effects.left))
      while (start != list.begin() && !hasLoop(start[-1]) && onlyExits(start[-1]))
        --start;
    Body last(start, list.end());
    list.erase(start, list.end());
    for (Stmt &stmt : list) {
      isolateExits(stmt.body);
      isolateExits(stmt.otherwise);
    }
    if (last.empty())
      return;
    substitute(last, atExit);
    for (const auto &[place, copy] : atExit)
      list.push_back(assign(copy, place, last.front().where));
    append(list, std::move(last));
  }

  /// A flag that only exits set keeps its first value, which the launch can test.
  void assumeFlagsClear() {
    ExprSet changing;
    forEachStmt(loop, [&](const Stmt &stmt) {
      if (stmt.kind != Kind::For && storageSetBy(stmt))
        changing.insert(storageSetBy(stmt));
    });
    const auto isFlag = [&](Expr part) { return atExit.contains(part); };
    const auto isData = [&](Expr part) {
      return changing.contains(part) || (part->op == Op::Load && !isFixed(part));
    };
    changeEachStmt(loop.body, [&](Stmt &test) {
      if (test.kind == Kind::If && normalize::alwaysExits(test.body, effects.left) &&
          anyOf(test.value, isFlag) && !anyOf(test.value, isData))
        test.body = {require(boolean(false), test.where)};
    });
  }

  /// The loops down to this one go on after a match, so that each of them can have threads.
  Stmt &innermostOf(Stmt &outer) const {
    const auto exitsIn = [&](const Stmt &stmt) {
      int count = 0;
      forEachStmt(stmt, [&](const Stmt &inner) { count += isExit(inner) ? 1 : 0; });
      return count;
    };
    for (Stmt *stmt = &outer; stmt;) {
      const auto inner = llvm::find_if(
          stmt->body, [&](const Stmt &each) { return exitsIn(each) == exitsIn(outer); });
      stmt = inner == stmt->body.end() || inner->kind == Kind::Loop ? nullptr : &*inner;
      if (stmt && stmt->kind == Kind::For)
        return onlyExits(*stmt) && !mentionsAny(tripBound(*stmt), effects.assigned)
                   ? innermostOf(*stmt)
                   : outer;
    }
    return outer;
  }

  [[nodiscard]] Stmt noteMatch(const Stmt &exit) const {
    const Expr iteration = iterationOf(loop);
    Body taking{assign(first, iteration, exit.where),
                assign(way, numberOf(exit.label), exit.where)};
    for (const auto &[place, copy] : atExit)
      taking.push_back(assign(atFirst.at(place), copy, exit.where));
    return branch(binary(Op::Less, iteration, first), std::move(taking), {}, exit.where);
  }

  Stmt &loop;
  unsigned end;
  /// As they were at first.
  Effects effects;
  /// Which label the match leaves.
  Expr way = variable("way", Type::I32);
  /// For each variable or cell that the loop assigns: its value at an exit, and at the first.
  ExprMap atExit;
  ExprMap atFirst;
};

/// Whether it stores only to scalars such as `*place`, and has no array that outlasts an iteration.
bool onlyLooks(const Body &body, const Stmt &loop) {
  const ExprSet assigned = effectsOf(body).assigned;
  ExprSet own;
  bool looks = true;
  forEachStmt(loop, [&](const Stmt &stmt) {
    if (stmt.kind == Kind::Declare)
      own.insert(stmt.target);
    else if (const Expr storage = storageSetBy(stmt); storage && storage->op == Op::Array)
      looks = looks && own.contains(storage);
  });
  forEachStmt(body, [&](const Stmt &stmt) {
    looks =
        looks && (!isStore(stmt) || (isFixed(stmt.target) && !mentionsAny(stmt.target, assigned)));
  });
  return looks && !mentionsAny(loop.value, effectsOf(loop).assigned);
}

} // namespace

Outcome findFirstMatch(SiteIR site, Context & /*context*/) {
  if (site.launches.empty())
    return site;
  Nest nest = *site.nests()[0];
  Stmt *loop = normalize::loopWithExits(nest.body);
  if (!loop || !onlyLooks(nest.body, *loop))
    return site;
  const unsigned end = newLabel();
  normalize::followFlags(*loop, end);
  Search search(*loop, end);
  const std::optional<Body> rewritten = search.run();
  if (!rewritten)
    return site;
  nest.body = expanded(nest.body, [&](const Stmt &original, Stmt stmt) {
    return &original == loop ? *rewritten : Body{std::move(stmt)};
  });

  ExprSet live;
  for (const Input &input : site.inputs)
    if (input.liveAfter)
      live.insert(input.variable);
  normalize::restructure(nest.body);
  normalize::removeDeadCode(nest.body, live);
  nest.firstMatch = search.first;
  if (!effectsOf(nest.body).assigned.contains(nest.firstMatch))
    return site;
  site.speculation.horizon = variable("horizon", Type::I64);
  site.setNests({share(std::move(nest))});
  return site;
}

} // namespace looplift::transform
