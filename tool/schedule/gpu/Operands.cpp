#include "schedule/gpu/Operands.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace looplift::gpu {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

bool isLazy(Expr expr) {
  return expr->op == Op::Select || expr->op == Op::And || expr->op == Op::Or;
}

bool isStraight(const Body &body) {
  return std::ranges::all_of(body, [](const Stmt &stmt) {
    return (stmt.kind == Kind::Assign || stmt.kind == Kind::Declare || stmt.kind == Kind::If) &&
           isStraight(stmt.body) && isStraight(stmt.otherwise);
  });
}

class Splitter {
public:
  Splitter(const analysis::Accesses &accesses, const Stmt &loop, const OperandRule &rule)
      : accesses(accesses), loop(loop), rule(rule) {}

  std::optional<SplitLoop> run() {
    for (const Stmt &stmt : loop.body) {
      if (isDefinition(stmt)) {
        definitions.push_back(stmt);
        expansions[stmt.target] = expanded(stmt.value);
        if (hasLoad(expansions[stmt.target]))
          continue;
      }
      split.step.push_back(stmt);
      if (isStore(stmt))
        gather(stmt.target);
      if (stmt.value)
        gather(stmt.value);
    }
    substitute(split.step, staged);
    // The source evaluates a temporary always, though it may use it only under a condition.
    for (const Expr variable : effectsOf(split.step).read)
      if (expansions.contains(variable) && hasLoad(expansions[variable]))
        addOperand(variable);
    substitute(split.step, staged);
    bool steady = true;
    forEachCell(split.step, [&](Expr cell) { steady = steady && isSteady(cell); });
    if (!steady || split.operands.empty())
      return std::nullopt;
    return std::move(split);
  }

private:
  [[nodiscard]] Expr expanded(Expr expr) const { return substitute(expr, expansions); }

  /// Whether any thread can evaluate it, given the counters of one set and the loop's.
  [[nodiscard]] bool isPortable(Expr expr) const {
    const Operand operand = describe(expr);
    ExprSet others = operand.counters;
    others.erase(loop.target);
    return !anyOf(expanded(expr), [&](Expr part) {
      return isStorage(part) && accesses.varies(part) && !accesses.isCounter(part);
    }) && std::ranges::none_of(operand.accesses, [&](const analysis::Access *access) {
      return rule.changing.contains(access->array());
    }) && std::ranges::any_of(rule.counters, [&](const ExprSet &allowed) {
      return std::ranges::includes(allowed, others);
    });
  }

  [[nodiscard]] bool isDefinition(const Stmt &stmt) const {
    if (stmt.kind != Kind::Assign || stmt.target->op != Op::Variable ||
        rule.lasting.contains(stmt.target) || !isPortable(stmt.value))
      return false;
    int count = 0;
    forEachStmt(loop.body, [&](const Stmt &other) {
      count += other.kind == Kind::Assign && other.target == stmt.target;
    });
    return count == 1;
  }

  [[nodiscard]] Operand describe(Expr value) const {
    Operand operand{{.value = value}};
    ExprSet needed;
    const auto note = [&](Expr expr) {
      addStorage(expr, needed);
      for (const analysis::Access &access : accesses.all)
        if (mentions(expr, access.load))
          operand.accesses.push_back(&access);
    };
    note(value);
    for (const Stmt &definition : llvm::reverse(definitions))
      if (needed.contains(definition.target)) {
        operand.definitions.insert(operand.definitions.begin(), definition);
        note(definition.value);
      }
    for (const Expr storage : needed)
      if (accesses.isCounter(storage))
        operand.counters.insert(storage);
    return operand;
  }

  void addOperand(Expr value) {
    if (staged.contains(value))
      return;
    Operand &operand = split.operands.emplace_back(describe(value));
    if (value->op == Op::Variable) {
      operand.value = operand.definitions.back().value;
      operand.definitions.pop_back();
    }
    operand.variable = staged[value] = variable(nameFor(value, operand), value->type);
  }

  /// The user's name for it, or that of the one array that it comes from.
  [[nodiscard]] std::string nameFor(Expr value, const Operand &operand) const {
    if (value->op == Op::Variable && !value->name.empty())
      return value->name + "_staged";
    if (operand.value->op == Op::Load)
      return arrayOf(operand.value).name() + "_staged";
    return operand.accesses.size() == 1 ? operand.accesses[0]->array().name() + "_staged" : "term";
  }

  /// Takes the largest operands among what is evaluated whenever the expression is.
  void gather(Expr root) {
    explore(root, [&](Expr part) {
      const Expr whole = expanded(part);
      if (!hasLoad(whole))
        return false;
      if (mentions(whole, loop.target) && isPortable(part)) {
        addOperand(part);
        return false;
      }
      if (part->op == Op::Load && !llvm::is_contained(split.cells, part))
        split.cells.push_back(part);
      if (isLazy(part))
        gather(part[0]);
      return part->op != Op::Load && !isLazy(part);
    });
  }

  /// Whether its address is made of the thread's counters, parameters and unchanging arrays.
  [[nodiscard]] bool isSteady(Expr cell) const {
    return std::ranges::count(accesses.all, cell, &analysis::Access::load) > 0 &&
           !anyOf(cell[0],
                  [&](Expr part) {
                    return part == loop.target ||
                           (isStorage(part) && accesses.varies(part) && !accesses.isCounter(part));
                  }) &&
           std::ranges::none_of(accesses.all, [&](const analysis::Access &access) {
             return rule.changing.contains(access.array()) && mentions(cell[0], access.load);
           });
  }

  const analysis::Accesses &accesses;
  const Stmt &loop;
  const OperandRule &rule;
  /// Of temporaries that any thread can compute, and their values written out.
  Body definitions;
  ExprMap expansions;
  /// The variable that stands for each operand.
  ExprMap staged;
  SplitLoop split;
};

} // namespace

std::optional<SplitLoop> splitLoop(const analysis::Accesses &accesses, const Stmt &loop,
                                   const OperandRule &rule) {
  if (loop.kind != Kind::For || loop.step != 1 || !isStraight(loop.body))
    return std::nullopt;
  return Splitter(accesses, loop, rule).run();
}

} // namespace looplift::gpu
