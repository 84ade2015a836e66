#include "normalize/Exits.h"

#include <llvm/ADT/STLExtras.h>

namespace looplift::normalize {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

void findOutermostLoops(Body &body, std::vector<Stmt *> &found) {
  for (Stmt &stmt : body)
    if (isLoop(stmt)) {
      found.push_back(&stmt);
    } else {
      findOutermostLoops(stmt.body, found);
      findOutermostLoops(stmt.otherwise, found);
    }
}

void learn(const Stmt &stmt, ExprMap &known) {
  for (const Expr storage : effectsOf(stmt).assigned)
    known.erase(storage);
  if (stmt.kind == Kind::Assign && stmt.target->op == Op::Variable && asInteger(stmt.value))
    known[stmt.target] = stmt.value;
}

class FlagFollower {
public:
  FlagFollower(const Stmt &loop, unsigned end) : exits(effectsOf(loop).left), end(end) {
    forEachStmt(loop, [&](const Stmt &stmt) {
      if (stmt.kind != Kind::For && storageSetBy(stmt))
        changing.insert(storageSetBy(stmt));
    });
  }

  Body rewrite(const Body &list, const Stmt &owner) {
    path.push_back({&owner, &list});
    Body result;
    ExprMap known;
    for (const Stmt &stmt : list) {
      ++path.back().next;
      Stmt &copy = result.emplace_back(stmt);
      copy.body = rewrite(stmt.body, stmt);
      copy.otherwise = rewrite(stmt.otherwise, stmt);
      learn(stmt, known);
    }
    if (owner.kind == Kind::If && !known.empty() && !hasLoop(list)) {
      const bool leaves = list.back().kind == Kind::Leave;
      path.back().next -= leaves ? 1 : 0;
      if (Body rest; follow(path, known, rest)) {
        result.erase(result.end() - (leaves ? 1 : 0), result.end());
        append(result, std::move(rest));
      }
    }
    path.pop_back();
    return result;
  }

private:
  struct Position {
    const Stmt *owner;
    const Body *list;
    std::size_t next = 0;
  };
  /// From the body of the outermost loop inwards.
  using Path = std::vector<Position>;

  /// Adds all that runs from there on, if what is known takes it out of the outermost loop.
  bool follow(Path from, ExprMap known, Body &into) const {
    while (!from.empty()) {
      Position &at = from.back();
      if (at.next < at.list->size()) {
        const Stmt &stmt = (*at.list)[at.next++];
        if (stmt.kind == Kind::Leave && exits.contains(stmt.label)) {
          into.push_back(stmt);
          return true;
        }
        if (!pass(stmt, from, known, into))
          return false;
      } else if (isLoop(*at.owner)) {
        return followRound(std::move(from), known, into);
      } else {
        from.pop_back();
      }
    }
    into.push_back(leave(end));
    return true;
  }

  static bool pass(const Stmt &stmt, Path &from, ExprMap &known, Body &into) {
    if (stmt.kind == Kind::Leave) {
      while (from.back().owner->label != stmt.label)
        from.pop_back();
      from.pop_back();
    } else if (stmt.kind == Kind::Block) {
      from.push_back({&stmt, &stmt.body});
    } else if (stmt.kind == Kind::If) {
      const auto test = asInteger(substitute(stmt.value, known));
      if (!test)
        return false;
      from.push_back({&stmt, *test ? &stmt.body : &stmt.otherwise});
    } else if (isLoop(stmt) || isStore(stmt)) {
      return false;
    } else if (stmt.kind != Kind::Declare) {
      rewriteOperands(into.emplace_back(stmt),
                      [&](Expr operand) { return substitute(operand, known); });
      learn(into.back(), known);
    }
    return true;
  }

  /// From the end of a loop's body, which may have been its last iteration.
  bool followRound(Path from, const ExprMap &known, Body &into) const {
    const Stmt &loop = *from.back().owner;
    if (loop.kind != Kind::For || known.contains(loop.target) || mentionsAny(loop.limit, changing))
      return false;
    ExprMap advanced = known;
    const Expr next = advanced[loop.target] =
        binary(Op::Add, loop.target, integer(loop.target->type, loop.step));
    Stmt choice = branch(withinLimit(loop, next), {}, {}, loop.where);
    from.back().next = 0;
    if (!follow(from, advanced, choice.body))
      return false;
    from.pop_back();
    if (!follow(from, known, choice.otherwise))
      return false;
    into.push_back(std::move(choice));
    return true;
  }

  std::set<unsigned> exits;
  unsigned end;
  ExprSet changing;
  Path path;
};

/// Not the loop's own test, the end marker of a list, or a place that it looks for to store there.
bool isAlarm(const Stmt &test, const Body &arm, const Stmt &loop) {
  bool storesThere = false;
  forEachStmt(arm, [&](const Stmt &stmt) {
    storesThere = storesThere || (isStore(stmt) && mentions(stmt.target, loop.target));
  });
  const bool testsFloats = anyOf(test.value, [](Expr part) { return isFloat(part->type); });
  return test.where != loop.where && !storesThere &&
         (testsFloats || (hasLoad(test.value) && arm.size() > 1));
}

} // namespace

Stmt *loopWithExits(Body &body) {
  std::vector<Stmt *> loops;
  findOutermostLoops(body, loops);
  return loops.size() == 1 && loops[0]->kind == Kind::For && !effectsOf(*loops[0]).left.empty()
             ? loops[0]
             : nullptr;
}

bool alwaysExits(const Body &body, const std::set<unsigned> &labels) {
  if (body.empty())
    return false;
  const Stmt &last = body.back();
  return (last.kind == Kind::Leave && labels.contains(last.label)) ||
         (last.kind == Kind::If && alwaysExits(last.body, labels) &&
          alwaysExits(last.otherwise, labels));
}

void followFlags(Stmt &loop, unsigned end) {
  loop.body = FlagFollower(loop, end).rewrite(loop.body, loop);
}

bool assumeNoExit(Region &region) {
  Stmt *loop = loopWithExits(region.body);
  if (!loop)
    return false;
  followFlags(*loop, newLabel());
  const std::set<unsigned> exits = effectsOf(*loop).left;
  const auto dropArms = [&](auto suits) {
    changeEachStmt(loop->body, [&](Stmt &test) {
      for (Body *arm : {&test.body, &test.otherwise})
        if (test.kind == Kind::If && alwaysExits(*arm, exits) &&
            std::ranges::includes(exits, effectsOf(*arm).left) && suits(test, *arm))
          *arm = {require(boolean(false), test.where)};
    });
  };
  ExprSet flags = effectsOf(*loop).assigned;
  dropArms([&](const Stmt &test, const Body &arm) {
    return isAlarm(test, arm, *loop) || effectsOf(arm).assigned.contains(region.departure.way);
  });
  for (const Expr storage : effectsOf(*loop).assigned)
    flags.erase(storage);
  dropArms([&](const Stmt &test, const Body &) { return mentionsAny(test.value, flags); });
  return effectsOf(*loop).left.empty();
}

} // namespace looplift::normalize
