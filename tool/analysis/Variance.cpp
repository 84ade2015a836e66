#include "analysis/Variance.h"

namespace looplift::analysis {

using namespace ir;

Variance::Variance(const Body &body) {
  forEachStmt(body, [&](const Stmt &stmt) {
    if (const Expr set = storageSetBy(stmt))
      assigned.insert(set);
    if (stmt.kind == Stmt::Kind::For)
      counters.insert(stmt.target);
  });
}

bool Variance::varies(Expr expr) const {
  return anyOf(expr, [&](Expr part) { return part->op == Op::Load || assigned.contains(part); });
}

bool Variance::varies(const Polynomial &polynomial) const {
  return polynomial.hasAtom([&](Expr atom) { return varies(atom); });
}

bool Variance::isPure(Expr expr) const {
  return !anyOf(expr, [&](Expr part) {
    return part->op == Op::Load || (assigned.contains(part) && !counters.contains(part));
  });
}

bool Variance::isPure(const Polynomial &polynomial) const {
  return !polynomial.hasAtom([&](Expr atom) { return !isPure(atom); });
}

bool Variance::isRectangular(const Stmt &loop) const {
  return !varies(loop.value) && !varies(loop.limit);
}

Polynomial Variance::varyingPart(const Polynomial &polynomial) const {
  return polynomial.termsWith([&](Expr atom) { return varies(atom); });
}

Expr Variance::soleCounter(const Polynomial &polynomial) const {
  const Polynomial part = varyingPart(polynomial);
  if (part.terms().size() != 1)
    return {};
  const Monomial &monomial = part.terms().begin()->first;
  return monomial.size() == 1 && isCounter(monomial[0]) ? monomial[0] : Expr();
}

bool uses(const Polynomial &polynomial, Expr variable) {
  return polynomial.hasAtom([&](Expr atom) { return mentions(atom, variable); });
}

} // namespace looplift::analysis
