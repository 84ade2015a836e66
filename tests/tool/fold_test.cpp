// Folding and polynomials keep the value of every expression that has one.
#include "ir/Polynomial.h"
#include "ir/Print.h"
#include "random_terms.h"

#include <gtest/gtest.h>

namespace looplift::test {
namespace {

using namespace ir;

/// Calls `check` with terms, machines, and the value of the term there. Gives how often.
int forEachValue(const std::function<void(Expr, const Machine &, std::int64_t)> &check) {
  const std::vector<Expr> leaves{variable("a", Type::I32), variable("b", Type::U32),
                                 variable("c", Type::I64), variable("d", Type::U8)};
  int count = 0;
  for (unsigned seed = 0; seed < 10000 && !testing::Test::HasFailure(); ++seed) {
    RandomTerms random(seed, leaves);
    const Term term = seed % 4 == 0 ? random.condition(3) : random.term(4);
    for (int trial = 0; trial < 8; ++trial) {
      Machine machine;
      for (const Expr leaf : leaves)
        machine.numbers[leaf] = random.number(leaf->type);
      if (const Value value = term.meaning(machine)) {
        check(term.expr, machine, *value);
        ++count;
      }
    }
  }
  return count;
}

/// Modulo 2^64.
Value valueOf(const Polynomial &polynomial, const Machine &machine) {
  Value sum = 0;
  for (const auto &[monomial, coefficient] : polynomial.terms()) {
    Value product = coefficient;
    for (const Expr atom : monomial)
      product = operate(Op::Multiply, Type::U64, product, machine.valueOf(atom));
    sum = operate(Op::Add, Type::U64, sum, product);
  }
  return sum;
}

TEST(Fold, KeepsValues) {
  const int count = forEachValue([](Expr expr, const Machine &machine, std::int64_t value) {
    EXPECT_EQ(machine.valueOf(expr), value) << Printer().print(expr);
  });
  EXPECT_GT(count, 50000);
}

TEST(Polynomial, KeepsValues) {
  const int count = forEachValue([](Expr expr, const Machine &machine, std::int64_t value) {
    const Polynomial polynomial = polynomialOf(expr);
    EXPECT_EQ(valueOf(polynomial, machine), value) << Printer().print(expr);
    EXPECT_EQ(valueOf(recombined(polynomial), machine), value) << Printer().print(expr);
  });
  EXPECT_GT(count, 50000);
}

} // namespace
} // namespace looplift::test
