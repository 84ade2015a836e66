#include "plan/Division.h"

#include "ir/Address.h"
#include "ir/Liveness.h"
#include "ir/LoopLimit.h"
#include "ir/Print.h"
#include "plan/KeptSums.h"

#include <fmt/format.h>

#include <algorithm>

namespace looplift::plan {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

/// `_M_start` and `__begin_` are reserved for the standard library, but `_cells` is not.
bool isUsersName(std::string_view name) {
  return !name.empty() && !name.starts_with("__") &&
         (name.size() == 1 || name[0] != '_' || name[1] < 'A' || name[1] > 'Z');
}

/// The user's word for a value: the last member or variable on the way to it.
std::string nameFor(Expr value) {
  if (roundsToInteger(value))
    return "";
  const bool wraps = value->op == Op::Load || value->op == Op::Index || value->op == Op::Convert;
  if (wraps || (value->op == Op::Field && !isUsersName(value->name)))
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

/// Replaces scalars in memory that the body stores to by variables, and gives those.
ExprMap promoteCells(Body &body) {
  const ExprSet assigned = effectsOf(body).assigned;
  ExprSet subscripted;
  ExprMap cells;
  forEachStmt(body, [&](const Stmt &stmt) {
    const Expr target = isStore(stmt) ? stmt.target : Expr();
    if (target && isPlain(target) && !mentionsAny(target, assigned) &&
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

class Divider {
public:
  Divider(const Region &region, const ExprMap &cells)
      : body(region.body), assigned(effectsOf(body).assigned), stores(body, assigned),
        live(liveInputs(region)) {
    division.anyOrder = region.anyOrder;
    for (Input input : region.inputs) {
      if (input.bytes)
        division.objectBytes[input.variable] = input.bytes;
      if (input.kind == Input::Kind::Address && !input.liveAfter)
        division.deadRoots.insert(input.variable);
      if (assigned.contains(input.variable)) {
        const Expr entry = variable(input.variable->name, input.variable->type);
        division.outputs.push_back({entry, entry, input.variable});
        input.variable = values[input.variable] = entry;
      }
      division.inputs.push_back(std::move(input));
    }
    for (const auto &[cell, standIn] : cells) {
      const Expr target = load(cell->type, parameter(cell[0], false));
      division.before.push_back(
          {values[standIn] = variable(standIn->name, cell->type), target, false});
      division.outputs.push_back({target, values[standIn], standIn});
      live.insert(standIn);
    }
  }

  OrRefusal<Division> run() {
    const Liveness liveness(body, live);
    walk(body, boolean(true), liveness);
    if (refusal)
      return *refusal;
    for (Output &output : division.outputs)
      output.value = live.contains(output.value) ? values[output.value] : Expr();
    return std::move(division);
  }

private:
  [[nodiscard]] bool hostCanEvaluate(Expr expr) const {
    return !stores.reach(expr) &&
           !anyOf(expr, [](Expr part) { return part->op == Op::Array && isStorage(part); });
  }

  [[nodiscard]] bool runsOnHost(const Stmt &stmt) const {
    const bool scalar = stmt.kind == Kind::Assign && stmt.target->op == Op::Variable;
    return stmt.kind == Kind::Declare ||
           ((scalar || stmt.kind == Kind::Assume || stmt.kind == Kind::If) &&
            hostCanEvaluate(substitute(stmt.value, values)));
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
      addPart(Body(stmt, end), guard, liveness.after(*(end - 1)));
      stmt = end;
    }
  }

  void runOnHost(const Stmt &stmt, Expr guard, const Liveness &liveness) {
    if (stmt.kind == Kind::Declare)
      return;
    const Expr value = substitute(stmt.value, values);
    if ((mentionsAny(value, late) || mentionsAny(guard, late)) &&
        (hasLoad(value) || stmt.kind == Kind::Assume))
      refuseLateUse(stmt);
    const bool certain = guard == boolean(true) && !mayHaveStopped;
    if (stmt.kind == Kind::Assume) {
      mayHaveStopped = true;
      division.assumptions.push_back(
          binary(Op::Or, unary(Op::Not, guard), parameter(value, certain)));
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

  void refuseLateUse(const Stmt &stmt) { refusal = lateUseAt(stmt.where); }

  void addPart(Body statements, Expr guard, const ExprSet &liveAfter) {
    const Effects effects = effectsOf(statements);
    Part part{guard, std::move(statements)};
    ExprMap outside;
    for (const Expr read : effects.read)
      if (const auto known = values.find(read);
          known != values.end() && !effects.assigned.contains(read))
        outside.insert(*known);
    substitute(part.body, outside);
    inPart = effects.assigned;
    inNest = hasLoop(part.body);
    mayHaveStopped = mayHaveStopped || hasAssume(part.body);
    rewriteOperands(part.body, [&](Expr operand) { return hoist(operand); });
    if (!useKeptSums(part.body, late, division))
      refuseLateUse(part.body[0]);
    ExprSet used;
    addStorage(guard, used);
    const ExprSet readFirst = Liveness(part.body, liveAfter).atStart();
    for (const Expr changed : effects.assigned) {
      const bool needsEntry = liveAfter.contains(changed) || readFirst.contains(changed);
      if (const auto known = values.find(changed);
          known != values.end() && (needsEntry || !late.contains(known->second)))
        used.insert(part.initial[changed] = known->second);
      // The other arm of a branch may still read the old value.
      if (guard == boolean(true))
        values.erase(changed);
      if (liveAfter.contains(changed) && changed->op == Op::Array)
        refusal = {Reason::CarriedScalar, part.body[0].where,
                   fmt::format("the local array '{}' outlives the nest", changed->name)};
    }
    if (std::ranges::any_of(used, [&](Expr read) { return late.contains(read); }))
      refuseLateUse(part.body[0]);
    for (const Expr changed : effects.assigned)
      if (liveAfter.contains(changed))
        late.insert(values[changed] = part.finals[changed] =
                        variable(changed->name, changed->type));
    division.parts.push_back(std::move(part));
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
    (isLate ? division.after : division.before).push_back({made, value, certain});
    if (const Expr end = isLate ? Expr() : endOfStorage(value))
      division.capacities[made] =
          binary(Op::Subtract, convert(Type::I64, parameter(end, certain, made->name + "_end")),
                 convert(Type::I64, made));
    return parameters[value] = made;
  }

  [[nodiscard]] bool isInvariant(Expr expr) const {
    return !mentionsAny(expr, inPart) && hostCanEvaluate(expr);
  }

  /// A cell of a field stays on the device, where the field is.
  static bool readsField(Expr expr) {
    return anyOf(expr, [](Expr part) {
      return part->op == Op::Load && isFloat(part->type) && hasSubscript(part[0]);
    });
  }

  Expr hoist(Expr expr) {
    return rewrite(expr, [&](Expr part) {
      if (part->type == Type::Pointer && part->op != Op::Select)
        return hoistAddress(part);
      const bool costly = part->op == Op::Load || part->op == Op::Call ||
                          (part->op == Op::Divide && (isFloat(part->type) || hasLoad(part)));
      // Limits and subscripts must be parameters, even if they come from a cell of an array.
      if (((roundsToInteger(part) && inNest) || (costly && !readsField(part))) && isInvariant(part))
        return parameter(part, false);
      return part->op == Op::Load ? load(part->type, hoistAddress(part[0])) : Expr();
    });
  }

  Expr hoistAddress(Expr address) {
    const bool staysPath =
        address->op == Op::Load
            ? isTableEntry(address) && !division.objectBytes.contains(baseOf(address[0]))
            : !isPlain(address);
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
  Division division;
  std::optional<Refusal> refusal;
  /// What each of the region's variables holds, as a variable or constant of the host.
  ExprMap values;
  ExprMap parameters;
  /// The host's variables that wait for the device.
  ExprSet late;
  ExprSet inPart;
  bool inNest = false;
  /// An Assume has been passed, where the program may take another way.
  bool mayHaveStopped = false;
};

} // namespace

ExprSet Part::readLater() const {
  ExprSet variables;
  for (const auto &[variable, host] : finals)
    variables.insert(variable);
  return variables;
}

bool Division::waits() const {
  ExprSet late;
  for (const Part &part : parts)
    for (const auto &[variable, final] : part.finals)
      late.insert(final);
  for (const Definition &definition : after)
    late.insert(definition.variable);
  return std::ranges::any_of(outputs, [&](const Output &output) {
    return output.value && mentionsAny(output.value, late);
  });
}

OrRefusal<Division> divide(Region region) {
  const ExprMap cells = promoteCells(region.body);
  return Divider(region, cells).run();
}

Refusal lateUseAt(const Location &where) {
  return {Reason::CarriedScalar, where, "it needs a result of the nest before it"};
}

} // namespace looplift::plan
