#include "normalize/Signs.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>

namespace looplift::normalize {

using namespace ir;

Signs::Signs(const Body &body) : changing(effectsOf(body).assigned), stores(body, changing) {
  ExprSet own;
  ExprSet counters;
  forEachStmt(body, [&](const Stmt &stmt) {
    if (stmt.kind == Stmt::Kind::Declare)
      own.insert(stmt.target);
    else if (stmt.kind == Stmt::Kind::For)
      counters.insert(stmt.target);
    else if (stmt.kind == Stmt::Kind::Assign && stmt.target->op == Op::Variable)
      values[stmt.target].push_back(stmt.value);
  });
  std::erase_if(values, [&](const auto &entry) {
    return !own.contains(entry.first) || counters.contains(entry.first);
  });
}

bool Signs::isSteady(Expr expr) const {
  return !mentionsAny(expr, changing) && !stores.disturb(expr);
}

bool Signs::isSteady(const Polynomial &sum) const {
  return !sum.hasAtom([&](Expr atom) { return !isSteady(atom); });
}

bool Signs::isNeverNegative(const Polynomial &sum, const Polynomial &given) {
  constexpr int MostSteps = 8;
  facts = {0, given};
  return proves(sum, MostSteps);
}

bool Signs::proves(const Polynomial &sum, int depth) {
  if (llvm::any_of(facts, [&](const Polynomial &fact) { return (sum - fact).asConstant() >= 0; }))
    return true;
  return depth > 0 && llvm::any_of(sum.terms(), [&](const auto &term) {
           const auto &[atoms, factor] = term;
           return atoms.size() == 1 && isSigned(atoms[0]->type) &&
                  provesBy(atoms[0], factor, sum - Polynomial(atoms, factor), depth - 1);
         });
}

bool Signs::provesBy(Expr atom, std::int64_t factor, const Polynomial &rest, int depth) {
  const auto with = [&](const Polynomial &bound) { return proves(rest + bound * factor, depth); };
  const auto withOperand = [&](std::size_t at) { return with(polynomialOf(atom[at])); };
  if (atom->op == Op::Variable)
    return provesByValues(atom, factor, rest, depth);
  if (atom->op == Op::Select)
    return withOperand(1) && withOperand(2);
  if (atom->op == Op::Min || atom->op == Op::Max)
    return (atom->op == Op::Min) == (factor > 0) ? withOperand(0) && withOperand(1)
                                                 : withOperand(0) || withOperand(1);
  if ((atom->op != Op::BitAnd && atom->op != Op::Remainder && atom->op != Op::Divide) ||
      !asInteger(atom[1]) || (atom->op != Op::BitAnd && atom[1]->integer <= 0))
    return false;
  const Polynomial left = polynomialOf(atom[0]);
  const std::int64_t right = atom[1]->integer;
  if (factor > 0)
    return ((atom->op == Op::BitAnd && right >= 0) || proves(left, depth)) && with(0);
  if (atom->op == Op::Divide)
    return factor % right == 0 && proves(left, depth) &&
           proves(rest + left * (factor / right), depth);
  return with(atom->op == Op::Remainder ? right - 1 : right >= 0 ? right : left);
}

bool Signs::provesByValues(Expr variable, std::int64_t factor, const Polynomial &rest, int depth) {
  // It got its value at another time, when the rest may have been different.
  if (!isSteady(rest))
    return factor > 0 && proves(Polynomial::atom(variable), depth) && proves(rest, depth);
  const auto given = values.find(variable);
  if (given == values.end())
    return false;
  facts.push_back(rest + Polynomial({variable}, factor));
  const llvm::scope_exit forget([this] { facts.pop_back(); });
  return llvm::all_of(given->second, [&](Expr value) {
    return proves(rest + polynomialOf(value) * factor, depth);
  });
}

} // namespace looplift::normalize
