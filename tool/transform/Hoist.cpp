// Divides a region between the launch code, which runs on the host, and the device.
//   for (i = 0; i < g->n; i++) g->u[i] *= sin(t);
//   host: n = g->n; u = g->u; t1 = sin(t);    device: for i in [0, n) u[i] *= t1;    host: i = n;
// The host evaluates what is the same for a whole nest and takes a load, a call, a division or a
// rounding, so that the nests are left with parameters and arrays only.
#include "analysis/Reductions.h"
#include "ir/Address.h"
#include "ir/Liveness.h"
#include "ir/LoopLimit.h"
#include "ir/Wording.h"
#include "normalize/ExtremeCells.h"
#include "transform/Pass.h"
#include "transform/Rewriting.h"

#include <algorithm>
#include <utility>

namespace looplift::transform {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

/// The user's word for a value: the last member or variable on the way to it.
std::string nameFor(Expr value) {
  if (roundsToInteger(value))
    return "";
  const bool wraps = value->op == Op::Load || value->op == Op::Index || value->op == Op::Convert;
  if (wraps || (value->op == Op::Field && !isUsersMember(value)))
    return nameFor(value[0]);
  return value->op == Op::Variable || value->op == Op::Field ? value->name : "";
}

/// `a[0]` in `a[0][j][k]` stays a row of `a`, so that faces share the mirror of the volume.
bool isTableEntry(Expr pointer) {
  Expr entry = pointer[0];
  while (entry->op == Op::Field)
    entry = entry[0];
  const std::int64_t bytes = entry->op == Op::Index ? asInteger(entry[2]).value_or(0) : 0;
  const std::int64_t vectorBytes = 24;
  return memberOffset(pointer[0]) == 0 && (bytes == sizeOf(Type::Pointer) || bytes == vectorBytes);
}

/// If the value is where a std::vector's storage begins, where it ends.
Expr endOfStorage(Expr begin) {
  const bool isVector = begin->op == Op::Load && begin->type == Type::Pointer &&
                        begin[0]->op == Op::Field && begin[0]->name == "_M_start";
  return isVector ? load(Type::Pointer, field(begin[0], 2L * sizeOf(Type::Pointer), "")) : Expr();
}

/// If it compares the key of a std::function with a callable's: the object that holds the callable.
Expr holderTestedBy(Expr test) {
  const bool comparesKeys = (test->op == Op::Equal || test->op == Op::NotEqual) &&
                            test[0]->type == Type::Pointer && test[0]->op == Op::Load &&
                            test[0][0]->op == Op::Field && test[1]->op == Op::Load &&
                            test[1][0]->op == Op::Variable;
  if (!comparesKeys)
    return {};
  // libc++'s key lies in the holder's table of virtual functions.
  const Expr object = test[0][0][0];
  const bool isTable =
      object->op == Op::Load && object[0]->op == Op::Field && object[0]->name == "vtable";
  return isTable ? object[0][0] : object;
}

/// As for `t[k][0]` and `t[k][1]`, which are two cells whatever `k` is.
bool differOnlyInConstants(Expr a, Expr b) {
  return a == b || (a->op == b->op && (a->op == Op::Constant || !a->operands.empty()) &&
                    std::ranges::equal(a->operands, b->operands, differOnlyInConstants));
}

/// The cells of arrays in which a loop gathers a sum or an extremum, where the body has no other
/// use for the array: `for (i...) totals[k] += a[i];`.
ExprSet findFixedResults(const Body &body, const ExprSet &assigned) {
  const Stores stores(body, assigned);
  const ExprSet extrema = normalize::findExtremeCells(body);
  ExprSet results;
  forEachStmt(body, [&](const Stmt &loop) {
    if (isLoop(loop))
      forEachStmt(loop, [&](const Stmt &stmt) {
        if (isStore(stmt) &&
            ((isFloat(stmt.target->type) && analysis::addendOf(stmt)) ||
             extrema.contains(stmt.target)) &&
            !mentionsAny(stmt.target, assigned) && !stores.reach(stmt.target[0]))
          results.insert(stmt.target);
      });
  });
  std::set<Route> otherwiseUsed;
  const auto note = [&](Expr cell) {
    if (cell->op != Op::Load || cell->type == Type::Pointer)
      return true;
    const Route route = routeOf(cell[0]);
    for (const Expr result : results)
      if (routeOf(result[0]) == route &&
          !(results.contains(cell) && differOnlyInConstants(result, cell)))
        otherwiseUsed.insert(route);
    return true;
  };
  if (!results.empty())
    forEachStmt(body, [&](const Stmt &stmt) {
      for (const Expr part : {stmt.target, stmt.value, stmt.limit})
        if (part)
          explore(part, note);
    });
  std::erase_if(results, [&](Expr result) { return otherwiseUsed.contains(routeOf(result[0])); });
  return results;
}

/// Replaces scalars in memory that the body stores to by variables, and gives those.
ExprMap promoteCells(Body &body) {
  const ExprSet assigned = effectsOf(body).assigned;
  const ExprSet results = findFixedResults(body, assigned);
  ExprSet subscripted;
  ExprMap cells;
  forEachStmt(body, [&](const Stmt &stmt) {
    const Expr target = isStore(stmt) ? stmt.target : Expr();
    if (target && (isFixed(target) || results.contains(target)) && !mentionsAny(target, assigned) &&
        target->type != Type::Pointer && !cells.contains(target))
      cells[target] = variable(nameFor(target), target->type);
    for (const Expr operand : operandsOf(stmt))
      explore(operand, [&](Expr part) {
        if (part->op == Op::Index)
          subscripted.insert(part[0]);
        return true;
      });
  });
  std::erase_if(cells, [&](const auto &cell) { return subscripted.contains(cell.first[0]); });
  substitute(body, cells);
  return cells;
}

class Hoister {
public:
  Hoister(SiteIR whole, const Body &body, const ExprMap &cells)
      : body(body), assigned(effectsOf(body).assigned), stores(body, assigned),
        site(std::move(whole)) {
    for (Input &input : site.inputs) {
      if (input.liveAfter)
        live.insert(input.variable);
      else if (input.kind == Input::Kind::Address)
        deadRoots.insert(input.variable);
      if (input.bytes)
        site.objects[input.variable].bytes = input.bytes;
      if (assigned.contains(input.variable)) {
        const Expr entry = variable(input.variable->name, input.variable->type);
        site.outputs.push_back({entry, entry, input.variable});
        input.variable = values[input.variable] = entry;
      }
    }
    for (const auto &[cell, standIn] : cells) {
      const Expr target = load(cell->type, parameter(cell[0], false));
      site.before.push_back({values[standIn] = variable(standIn->name, cell->type), target, false});
      site.outputs.push_back({target, values[standIn], standIn});
      live.insert(standIn);
    }
  }

  Outcome run() {
    const Liveness liveness(body, live);
    walk(body, boolean(true), liveness);
    if (refusal)
      return *refusal;
    for (Output &output : site.outputs)
      output.value = live.contains(output.value) ? values[output.value] : Expr();
    if (nests.size() == 1)
      nests[0].deadRoots = deadRoots;
    Nests shared;
    std::ranges::transform(nests, std::back_inserter(shared), share);
    site.setNests(shared);
    return Proved(std::move(site), std::move(premises));
  }

private:
  /// What the host holds for a variable of the region. One that was never given a value reads as 0.
  [[nodiscard]] Expr valueOf(Expr variable) const {
    const auto known = values.find(variable);
    return known == values.end() ? zero(variable->type) : known->second;
  }

  [[nodiscard]] Expr withValues(Expr expr) const {
    return rewrite(expr, [&](Expr part) {
      return part->op == Op::Variable && assigned.contains(part) ? valueOf(part) : Expr();
    });
  }

  [[nodiscard]] bool hostCanEvaluate(Expr expr) const {
    return !stores.reach(expr) &&
           !anyOf(expr, [](Expr part) { return part->op == Op::Array && isStorage(part); });
  }

  [[nodiscard]] bool runsOnHost(const Stmt &stmt) const {
    const bool scalar = stmt.kind == Kind::Assign && stmt.target->op == Op::Variable;
    return stmt.kind == Kind::Declare ||
           ((scalar || stmt.kind == Kind::Require || stmt.kind == Kind::If) &&
            hostCanEvaluate(withValues(stmt.value)));
  }

  void walk(const Body &list, Expr guard, const Liveness &liveness) {
    for (auto stmt = list.begin(); stmt != list.end() && !refusal;) {
      if (runsOnHost(*stmt)) {
        runOnHost(*stmt++, guard, liveness);
        continue;
      }
      auto end = stmt + 1;
      while (!hasLoop(*stmt) && end != list.end() && !hasLoop(*end) && !runsOnHost(*end))
        ++end;
      addNest(Body(stmt, end), guard, liveness.after(*(end - 1)));
      stmt = end;
    }
  }

  void runOnHost(const Stmt &stmt, Expr guard, const Liveness &liveness) {
    if (stmt.kind == Kind::Declare)
      return;
    Expr value = withValues(stmt.value);
    if (mentionsAny(value, late) || mentionsAny(guard, late)) {
      value = withEarlyLoads(value, guard);
      if (hasLoad(value) || stmt.kind == Kind::Require)
        refuseLateUse(stmt);
    }
    const bool certain = guard == boolean(true) && !mayHaveStopped;
    if (stmt.kind == Kind::Require) {
      mayHaveStopped = true;
      premises.require(binary(Op::Or, unary(Op::Not, guard), parameter(value, certain)),
                       Check::Risk::Unbounded);
    } else if (stmt.kind == Kind::If) {
      const Expr test = hasLoad(value) ? parameter(value, certain) : value;
      walk(stmt.body, binary(Op::And, guard, test), liveness);
      walk(stmt.otherwise, binary(Op::And, guard, unary(Op::Not, test)), liveness);
    } else {
      const auto old = values.find(stmt.target);
      const Expr kept = old == values.end() ? value : select(guard, value, old->second);
      values[stmt.target] = parameter(kept, certain, stmt.target->name);
    }
  }

  /// For `sum + a[n - 1]` after a nest that leaves `sum`: the launch code loads before the kernels.
  /// It loads a pointer whatever the guard, which may have to wait for them.
  Expr withEarlyLoads(Expr value, Expr guard) {
    return rewrite(value, [&](Expr part) {
      if (part->op != Op::Load || mentionsAny(part, late))
        return Expr();
      if (part->type == Type::Pointer)
        return parameter(part, false);
      return !mentionsAny(guard, late) ? parameter(select(guard, part, zero(part->type)), false)
                                       : Expr();
    });
  }

  void refuseLateUse(const Stmt &stmt) { refusal = lateUseAt(stmt.where); }

  void addNest(Body statements, Expr guard, const ExprSet &liveAfter) {
    const Effects effects = effectsOf(statements);
    Nest nest{guard, std::move(statements)};
    if (const Expr match = site.nests()[0]->firstMatch; effects.assigned.contains(match))
      nest.firstMatch = match;
    ExprMap outside;
    for (const Expr read : effects.read) {
      if (!assigned.contains(read) || effects.assigned.contains(read))
        continue;
      if (read->op == Op::Variable)
        outside[read] = valueOf(read);
      else
        nest.body.insert(nest.body.begin(), declare(read, nest.where()));
    }
    substitute(nest.body, outside);
    inNest = effects.assigned;
    nestLoops = hasLoop(nest.body);
    mayHaveStopped = mayHaveStopped || hasRequire(nest.body);
    hoistCaptures(nest.body, {boolean(true)});
    rewriteOperands(nest.body, [&](Expr operand) { return hoist(operand); });

    ExprSet used;
    addStorage(guard, used);
    const ExprSet readFirst = Liveness(nest.body, liveAfter).atStart();
    for (const Expr changed : effects.assigned) {
      const bool needsEntry = liveAfter.contains(changed) || readFirst.contains(changed);
      if (const auto known = values.find(changed);
          known != values.end() && (needsEntry || !late.contains(known->second)))
        used.insert(nest.initial[changed] = known->second);
      // The other arm of a branch may still read the old value.
      if (guard == boolean(true))
        values.erase(changed);
      if (liveAfter.contains(changed) && changed->op == Op::Array)
        refusal = {Reason::CarriedScalar, nest.body[0].where,
                   quoteForUser(changed).value_or("an array") + " is local, and outlives the nest"};
    }
    if (std::ranges::any_of(used, [&](Expr read) { return late.contains(read); }))
      refuseLateUse(nest.body[0]);
    for (const Expr changed : effects.assigned)
      if (liveAfter.contains(changed))
        late.insert(values[changed] = nest.finals[changed] =
                        variable(changed->name, changed->type));
    nests.push_back(std::move(nest));
  }

  /// A variable or constant with that value.
  Expr parameter(Expr value, bool certain, const std::string &name = "") {
    if (value->op == Op::Constant || value->op == Op::Variable)
      return value;
    if (const auto known = parameters.find(value); known != parameters.end())
      return known->second;
    const Expr made = variable(name.empty() ? nameFor(value) : name, value->type);
    const bool isLate = mentionsAny(value, late);
    if (isLate)
      late.insert(made);
    (isLate ? site.after : site.before).push_back({made, value, certain});
    if (const Expr end = isLate ? Expr() : endOfStorage(value))
      site.objects[made].capacity =
          binary(Op::Subtract, convert(Type::I64, parameter(end, certain, made->name + "_end")),
                 convert(Type::I64, made));
    return parameters[value] = made;
  }

  [[nodiscard]] bool isInvariant(Expr expr) const {
    return !mentionsAny(expr, inNest) && hostCanEvaluate(expr);
  }

  /// A cell of a field stays on the device, where the field is.
  static bool readsField(Expr expr) {
    return anyOf(expr, [](Expr part) {
      return part->op == Op::Load && isFloat(part->type) && hasSubscript(part[0]);
    });
  }

  /// The branches of std::functions in which some code lies.
  struct Arm {
    Expr isTaken;
    ExprSet holders;
  };

  [[nodiscard]] Arm within(Arm arm, Expr test, bool holds) const {
    if (const Expr holder = holderTestedBy(test); holder && isInvariant(test)) {
      arm.isTaken = binary(Op::And, arm.isTaken, holds ? test : unary(Op::Not, test));
      arm.holders.insert(holder);
    }
    return arm;
  }

  /// The host loads a callable's members only if it is the one that runs. Another's pointers may
  /// lead into an array that the nest writes, and the launch would then decline.
  Expr hoistCaptures(Expr expr, const Arm &arm) {
    return rewrite(expr, [&](Expr part) {
      if (part->op == Op::Select && holderTestedBy(part[0]))
        return select(hoistCaptures(part[0], arm),
                      hoistCaptures(part[1], within(arm, part[0], true)),
                      hoistCaptures(part[2], within(arm, part[0], false)));
      if (const Expr holder = holderTestedBy(part); holder && arm.holders == ExprSet{holder})
        return part;
      const bool isCapture = part->op == Op::Load && !arm.holders.empty() &&
                             anyOf(part, [&](Expr inner) { return arm.holders.contains(inner); });
      return isCapture && !readsField(part) && isInvariant(part)
                 ? parameter(select(arm.isTaken, part, zero(part->type)), false, nameFor(part))
                 : Expr();
    });
  }

  void hoistCaptures(Body &list, const Arm &arm) {
    for (Stmt &stmt : list) {
      const bool branches = stmt.kind == Kind::If;
      hoistCaptures(stmt.body, branches ? within(arm, stmt.value, true) : arm);
      hoistCaptures(stmt.otherwise, branches ? within(arm, stmt.value, false) : arm);
      rewriteOperands(stmt, [&](Expr operand) { return hoistCaptures(operand, arm); });
    }
  }

  Expr hoist(Expr expr) {
    return rewrite(expr, [&](Expr part) {
      if (part->type == Type::Pointer && part->op != Op::Select)
        return hoistAddress(part);
      const bool costly = part->op == Op::Load || part->op == Op::Call ||
                          (part->op == Op::Divide && (isFloat(part->type) || hasLoad(part)));
      // Limits and subscripts must be parameters, even if they come from a cell of an array.
      if (((roundsToInteger(part) && nestLoops) || (costly && !readsField(part))) &&
          isInvariant(part))
        return parameter(part, false);
      return part->op == Op::Load ? load(part->type, hoistAddress(part[0])) : Expr();
    });
  }

  [[nodiscard]] bool isDeclared(Expr root) const {
    const auto object = site.objects.find(root);
    return object != site.objects.end() && object->second.bytes > 0;
  }

  Expr hoistAddress(Expr address) {
    const bool staysPath = address->op == Op::Load
                               ? isTableEntry(address) && !isDeclared(baseOf(address[0]))
                               : !isFixed(address);
    if (!staysPath && isInvariant(address))
      return parameter(address, false);
    std::vector<Expr> operands = address->operands;
    for (Expr &operand : operands)
      operand = operand->type == Type::Pointer ? hoistAddress(operand) : hoist(operand);
    return withOperands(address, std::move(operands));
  }

  const Body &body;
  ExprSet assigned;
  Stores stores;
  ExprSet live;
  SiteIR site;
  std::vector<Nest> nests;
  Premises premises;
  ExprSet deadRoots;
  std::optional<Refusal> refusal;
  /// What each of the region's variables holds, as a variable or constant of the host.
  ExprMap values;
  ExprMap parameters;
  /// The host's variables that wait for the device.
  ExprSet late;
  /// What the present nest assigns, and whether it has a loop.
  ExprSet inNest;
  bool nestLoops = false;
  /// A Require has been passed, where the program may take another way.
  bool mayHaveStopped = false;
};

} // namespace

Outcome hoist(SiteIR site, Context & /*context*/) {
  Body body = site.launches.empty() ? Body() : site.nests()[0]->body;
  const ExprMap cells = promoteCells(body);
  return Hoister(std::move(site), body, cells).run();
}

} // namespace looplift::transform
