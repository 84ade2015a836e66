#include "ir/Extremes.h"

#include "ir/Walk.h"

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

} // namespace looplift::ir
