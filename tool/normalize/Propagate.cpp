// c = i * n + j; row = a[i]; b[c] = row[j] * c;      b[i * n + j] = a[i][j] * c;
#include "ir/Address.h"
#include "ir/Effort.h"
#include "normalize/Passes.h"

#include <algorithm>
#include <ranges>

namespace looplift::normalize {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

/// Larger values stay in their variables, which keeps repeated substitution from exploding.
constexpr int LargestValue = 400;
/// No analysis gains by a longer choice among numbers, such as a tree of cases for a cell's place.
constexpr int LargestChoice = 120;
/// A condition is spelled out only if it is about as short as a test for a boundary.
constexpr int LargestCondition = 24;

bool isSimple(Expr value) {
  if (value->op == Op::Convert && !isFloat(value->type) && !isFloat(value[0]->type))
    return isSimple(value[0]);
  return value->op == Op::Constant || value->op == Op::Variable;
}

/// The `c ? p : q` from which the way to a cell starts, or null.
Expr choiceUnder(Expr cell) {
  while (cell->op == Op::Load)
    cell = baseOf(cell[0]);
  return cell->op == Op::Select ? cell : Expr();
}

/// `(c ? p : q)[i]` as `c ? p[i] : q[i]`, so that each array is seen.
Expr distributeLoad(Expr load) {
  const Expr choice = choiceUnder(load);
  if (!choice)
    return load;
  const auto arm = [&](Expr pointer) {
    return distributeLoad(substitute(load, {{choice, pointer}}));
  };
  return select(choice[0], arm(choice[1]), arm(choice[2]));
}

/// `(c ? p : q)[i] = x` as `if (c) p[i] = x; else q[i] = x;`
Stmt distributeStore(const Stmt &store) {
  const Expr choice = choiceUnder(store.target);
  if (!choice)
    return store;
  const auto arm = [&](bool holds) {
    const ExprMap known{{choice[0], boolean(holds)}};
    return Body{distributeStore(
        assign(substitute(store.target, known), substitute(store.value, known), store.where))};
  };
  return branch(choice[0], arm(true), arm(false), store.where);
}

/// What the variables hold at one point, in terms of what has no known value.
class Values {
public:
  [[nodiscard]] Expr spelledOut(Expr expr) const {
    return rewrite(expr, [&](Expr part) {
      if (part->op == Op::Equal && isOneOfTwo(part[0]))
        return binary(Op::Equal, part[0], spelledOut(part[1]));
      return part->op == Op::Variable ? valueOf(part) : Expr();
    });
  }

  /// As the user wrote it, but for subscripts, short conditions and copies.
  [[nodiscard]] Expr readable(Expr expr) const {
    return rewrite(expr, [&](Expr part) {
      if (part->op == Op::Load)
        return part->type == Type::Pointer ? spelledOut(part) : distributeLoad(spelledOut(part));
      if (part->type == Type::Pointer)
        return spelledOut(part);
      if (part->type == Type::Bool)
        if (const Expr full = spelledOut(part); treeSize(full, LargestCondition) < LargestCondition)
          return full;
      const Expr value = part->op == Op::Variable ? valueOf(part) : Expr();
      return value && isSimple(value) ? value : Expr();
    });
  }

  void set(Expr variable, Expr value) {
    forget({variable});
    const bool useful =
        isFloat(value->type) ? isSimple(value) : treeSize(value, LargestValue) < LargestValue;
    if (!useful || mentions(value, variable))
      return;
    Known &entry = known[variable];
    entry.value = value;
    addStorage(value, entry.uses);
  }

  [[nodiscard]] ExprMap pointers() const {
    ExprMap values;
    for (const auto &[variable, entry] : known)
      if (variable->type == Type::Pointer)
        values[variable] = entry.value;
    return values;
  }

  void forget(const ExprSet &assigned) {
    spend(4 * known.size());
    std::erase_if(known, [&](const auto &entry) {
      return assigned.contains(entry.first) ||
             std::ranges::any_of(entry.second.uses,
                                 [&](Expr use) { return assigned.contains(use); });
    });
  }

  /// Once the test in `wind[i] > 0 ? i - 1 : i` may have changed, the variable itself tells which.
  void forget(const Stores &stores) {
    for (auto &[variable, entry] : known)
      if (const Expr value = entry.value; isInteger(value->type) && sizeOf(value->type) >= 4 &&
                                          value->op == Op::Select && !mayFault(value[1]) &&
                                          stores.disturb(value[0])) {
        entry.value = select(binary(Op::Equal, variable, value[1]), value[1], value[2]);
        entry.uses.insert(variable);
      }
    std::erase_if(known, [&](const auto &entry) { return stores.disturb(entry.second.value); });
  }

  void keepOnly(const ExprSet &variables) {
    spend(2 * known.size());
    std::erase_if(known, [&](const auto &entry) { return !variables.contains(entry.first); });
  }

  /// After a branch that assigns those variables. A null condition has changed since it was tested.
  /// A choice among what the arms work out stays in its variable, unless it chooses an array.
  static Values merge(Expr condition, const Values &then, const Values &otherwise,
                      const ExprSet &assigned) {
    Values merged;
    for (const auto &[variable, entry] : then.known) {
      const Expr other = otherwise.valueOf(variable);
      if (other == entry.value)
        merged.known.emplace(variable, entry);
      if (other == entry.value || !other || !condition)
        continue;
      const Expr choice = select(condition, entry.value, other);
      const bool isOwn = mentionsAny(choice, assigned);
      if (choice->type == Type::Pointer ? !isOwn || basesOf(choice).size() > 1
                                        : !isOwn && treeSize(choice, LargestChoice) < LargestChoice)
        merged.set(variable, choice);
    }
    return merged;
  }

private:
  struct Known {
    Expr value;
    ExprSet uses;
  };

  [[nodiscard]] Expr valueOf(Expr variable) const {
    const auto found = known.find(variable);
    return found == known.end() ? Expr() : found->second.value;
  }

  [[nodiscard]] bool isOneOfTwo(Expr variable) const {
    const auto found = known.find(variable);
    return found != known.end() && found->second.uses.contains(variable);
  }

  std::map<Expr, Known> known;
};

class Propagator {
public:
  explicit Propagator(const Body &body) : changing(effectsOf(body).assigned) {
    std::vector<const Stmt *> statements;
    forEachStmt(body, [&](const Stmt &stmt) { statements.push_back(&stmt); });
    for (const Stmt *stmt : std::views::reverse(statements)) {
      ExprSet read;
      for (const Expr operand : operandsOf(*stmt))
        addStorage(operand, read);
      for (const Expr variable : read)
        if (readAhead.insert(variable).second)
          lastReads[stmt].push_back(variable);
    }
  }

  void run(Body &body, Values &values) {
    for (Stmt &stmt : body) {
      run(stmt, values);
      for (const Expr variable : lastReads[&stmt])
        readAhead.erase(variable);
      values.keepOnly(readAhead);
    }
  }

private:
  void run(Stmt &stmt, Values &values) {
    // The bounds of a search must not come to name the variable in which it leaves its place.
    if (stmt.kind == Kind::For)
      if (const Effects effects = effectsOf(stmt); !effects.left.empty())
        values.forget(effects.assigned);
    const bool steers = stmt.kind == Kind::For || stmt.kind == Kind::Require;
    if (isStore(stmt)) {
      stmt.target = values.spelledOut(stmt.target);
      stmt.value = values.readable(stmt.value);
      stmt = distributeStore(stmt);
    } else {
      rewriteOperands(stmt, [&](Expr operand) {
        return steers ? values.spelledOut(operand) : values.readable(operand);
      });
    }
    const Expr full = stmt.value ? values.spelledOut(stmt.value) : Expr();
    if (stmt.kind == Kind::If) {
      runBranch(stmt, full, values);
    } else if (stmt.kind == Kind::Assign && stmt.target->op == Op::Variable) {
      values.set(stmt.target, full);
    } else if (stmt.kind != Kind::Require) {
      // A block may be left anywhere, so like a loop it ends with only what it cannot change.
      Values inside = values;
      values.forget(effectsOf(stmt).assigned);
      // A store through a pointer set earlier goes to the array that the pointer was set to.
      Body resolved{stmt};
      substitute(resolved, values.pointers());
      values.forget(Stores(resolved, changing));
      if (isLoop(stmt))
        inside = values;
      run(stmt.body, inside);
    }
  }

  void runBranch(Stmt &stmt, Expr condition, Values &values) {
    Values otherwise = values;
    run(stmt.body, values);
    run(stmt.otherwise, otherwise);
    const ExprSet assigned = effectsOf(stmt).assigned;
    if (mentionsAny(condition, assigned) || Stores(stmt, changing).disturb(condition))
      condition = {};
    values = Values::merge(condition, values, otherwise, assigned);
    ExprSet used;
    for (const auto &[pointer, value] : values.pointers())
      addStorage(value, used);
    declareAlso(stmt.body, stmt.otherwise, used);
    declareAlso(stmt.otherwise, stmt.body, used);
  }

  /// A choice may name what only one arm declares. After the other that has no value either, rather
  /// than that of an earlier iteration.
  static void declareAlso(const Body &arm, Body &other, const ExprSet &used) {
    if (used.empty())
      return;
    ExprSet assigned = effectsOf(other).assigned;
    forEachStmt(arm, [&](const Stmt &stmt) {
      if (stmt.kind == Kind::Declare && used.contains(stmt.target) &&
          assigned.insert(stmt.target).second)
        other.push_back(stmt);
    });
  }

  ExprSet changing;
  /// Values that nothing further on reads are dropped, or a long run would take quadratic time.
  ExprSet readAhead;
  std::map<const Stmt *, std::vector<Expr>> lastReads;
};

} // namespace

void propagate(Body &body) {
  Values values;
  Propagator(body).run(body, values);
}

} // namespace looplift::normalize
