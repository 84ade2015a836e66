// Random integer expressions. Each comes with its meaning as it was drawn, before any folding.
#pragma once

#include "evaluate.h"

#include <functional>
#include <random>
#include <vector>

namespace looplift::test {

struct Term {
  ir::Expr expr;
  std::function<Value(const Machine &)> meaning;
};

class RandomTerms {
public:
  /// `leaves` are variables and loads of integer types.
  RandomTerms(unsigned seed, std::vector<ir::Expr> leaves)
      : dice(seed), leaves(std::move(leaves)) {}

  /// Both included.
  std::int64_t between(std::int64_t first, std::int64_t last);
  template <class T> T oneOf(const std::vector<T> &choices) {
    return choices[between(0, std::ssize(choices) - 1)];
  }
  /// Mostly small, and now and then near the end of some type.
  std::int64_t number(ir::Type type);
  /// Of a type that arithmetic is done in.
  Term term(int depth);
  Term term(ir::Type type, int depth);
  Term condition(int depth);

private:
  std::mt19937_64 dice;
  std::vector<ir::Expr> leaves;
};

} // namespace looplift::test
