#include "ir/Extremes.h"

#include "ir/Walk.h"

#include <llvm/ADT/STLExtras.h>

namespace looplift::ir {

Polynomial replaced(const Polynomial &polynomial, Expr atom, const Polynomial &value) {
  Polynomial result;
  for (const auto &[monomial, coefficient] : polynomial.terms()) {
    Polynomial term = coefficient;
    for (const Expr factor : monomial)
      term = term * (factor == atom ? value : Polynomial::atom(factor));
    result += term;
  }
  return result;
}

std::optional<std::int64_t> slopeOf(const Polynomial &polynomial, Expr variable) {
  const std::int64_t slope = polynomial.coefficient({variable});
  const Polynomial rest = polynomial - (Polynomial::atom(variable) * slope);
  return rest.hasAtom([&](Expr atom) { return mentions(atom, variable); }) ? std::nullopt
                                                                           : std::optional(slope);
}

std::optional<Polynomial> leastIn(const Stmt &loop, const Polynomial &value) {
  const std::optional<std::int64_t> slope = slopeOf(value, loop.target);
  if (!slope)
    return std::nullopt;
  const bool rises = (*slope > 0) == (loop.step > 0);
  return replaced(value, loop.target,
                  rises ? polynomialOf(loop.value)
                        : polynomialOf(loop.limit) - (loop.step > 0 ? 1 : -1));
}

std::optional<Polynomial> greatestIn(const Stmt &loop, const Polynomial &value) {
  const std::optional<Polynomial> least = leastIn(loop, value * -1);
  return least ? std::optional(*least * -1) : std::nullopt;
}

Polynomial withoutChoices(const Polynomial &value, const Stmt &loop) {
  Polynomial result = value;
  for (const Monomial &monomial : llvm::make_first_range(value.terms()))
    for (const Expr atom : monomial) {
      if ((atom->op != Op::Max && atom->op != Op::Min) || !isSigned(atom->type))
        continue;
      for (const std::size_t larger : {0, 1})
        if (const auto lead =
                leastIn(loop, polynomialOf(atom[larger]) - polynomialOf(atom[1 - larger]));
            lead && lead->asConstant().value_or(-1) >= 0)
          result =
              replaced(result, atom, polynomialOf(atom[atom->op == Op::Max ? larger : 1 - larger]));
    }
  return result;
}

} // namespace looplift::ir
