#include "ir/Polynomial.h"

#include "ir/Effort.h"

#include <algorithm>
#include <numeric>

namespace looplift::ir {
namespace {

/// A product with more terms than this stays an atom.
constexpr std::size_t MostTerms = 64;
constexpr std::size_t StepsToCopyTerm = 4;

std::int64_t wrappingProduct(std::int64_t a, std::int64_t b) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(a) * static_cast<std::uint64_t>(b));
}

using Expand = llvm::function_ref<Polynomial(Expr)>;

/// Sums and products, which are right modulo the size of their type.
std::optional<Polynomial> ringOperation(Expr expr, Expand expand) {
  switch (expr->op) {
  case Op::Add:
    return expand(expr[0]) + expand(expr[1]);
  case Op::Subtract:
    return expand(expr[0]) - expand(expr[1]);
  case Op::Negate:
    return expand(expr[0]) * -1;
  case Op::Field:
    return expand(expr[0]) + expr->integer;
  case Op::Index:
    return expand(expr[0]) + expand(expr[1]) * expand(expr[2]);
  case Op::Multiply:
    if (Polynomial product = expand(expr[0]) * expand(expr[1]); product.terms().size() <= MostTerms)
      return product;
    return std::nullopt;
  case Op::ShiftLeft:
    if (const auto count = asInteger(expr[1]); count && *count >= 0 && *count < 24)
      return expand(expr[0]) * (std::int64_t{1} << *count);
    return std::nullopt;
  default:
    return std::nullopt;
  }
}

bool convertsInteger(Expr expr) { return expr->op == Op::Convert && !isFloat(expr[0]->type); }

/// Equal to the value modulo 2^32.
Polynomial modular(Expr expr, WrapPolicy policy) {
  if (const auto constant = asInteger(expr); constant && expr->type == Type::U32)
    return static_cast<std::int32_t>(*constant);
  if (sizeOf(expr->type) == 4) {
    if (convertsInteger(expr))
      return modular(expr[0], policy);
    if (auto sum = ringOperation(expr, [&](Expr part) { return modular(part, policy); }))
      return *sum;
  }
  return polynomialOf(expr, policy);
}

bool mayWrap(Expr expr) {
  // A cast of arithmetic to a byte is usually meant to wrap, and one of a bare counter is not.
  if (convertsInteger(expr))
    return (sizeOf(expr->type) == 4 || (sizeOf(expr->type) < 4 && expr[0]->op == Op::Variable)) &&
           !holdsAllOf(expr->type, expr[0]->type);
  return expr->type == Type::U32 &&
         (expr->op == Op::Add || expr->op == Op::Subtract || expr->op == Op::Multiply);
}

bool isDivision(Expr atom) { return atom->op == Op::Divide || atom->op == Op::Remainder; }

/// Writes remainders by their quotients, with one atom for `p / a / b` and `p / (a * b)`.
class Quotients {
public:
  Polynomial expand(Expr atom) {
    if (!isDivision(atom) || !isSigned(atom->type))
      return Polynomial::atom(atom);
    const bool chained = atom[0]->op == Op::Divide;
    const Polynomial divisor = polynomialOf(atom[1]);
    const std::pair key(chained ? atom[0][0] : atom[0],
                        chained ? polynomialOf(atom[0][1]) * divisor : divisor);
    Polynomial quotient = Polynomial::atom(
        known.try_emplace(key, binary(Op::Divide, atom[0], atom[1])).first->second);
    if (atom->op == Op::Divide)
      return quotient;
    return (chained ? expand(atom[0]) : polynomialOf(atom[0])) - divisor * quotient;
  }

private:
  std::map<std::pair<Expr, Polynomial>, Expr> known;
};

} // namespace

Polynomial::Polynomial(Monomial monomial, std::int64_t coefficient) {
  std::ranges::sort(monomial);
  if (coefficient != 0)
    coefficients.emplace(std::move(monomial), coefficient);
}

std::optional<std::int64_t> Polynomial::asConstant() const {
  if (!coefficients.empty() && !coefficients.rbegin()->first.empty())
    return std::nullopt;
  return coefficient({});
}

std::int64_t Polynomial::coefficient(const Monomial &monomial) const {
  const auto found = coefficients.find(monomial);
  return found == coefficients.end() ? 0 : found->second;
}

bool Polynomial::hasAtom(llvm::function_ref<bool(Expr)> test) const {
  return std::ranges::any_of(
      coefficients, [&](const auto &term) { return std::ranges::any_of(term.first, test); });
}

Polynomial Polynomial::termsWith(llvm::function_ref<bool(Expr)> test) const {
  spend(StepsToCopyTerm * coefficients.size());
  Polynomial part = *this;
  std::erase_if(part.coefficients,
                [&](const auto &term) { return std::ranges::none_of(term.first, test); });
  return part;
}

std::map<Monomial, Polynomial>
Polynomial::multipliersOf(llvm::function_ref<bool(Expr)> test) const {
  std::map<Monomial, Polynomial> multipliers;
  for (const auto &[monomial, coefficient] : coefficients) {
    Monomial chosen;
    Monomial others;
    for (const Expr atom : monomial)
      (test(atom) ? chosen : others).push_back(atom);
    multipliers[chosen] += Polynomial(others, coefficient);
  }
  return multipliers;
}

std::int64_t Polynomial::content() const {
  std::int64_t divisor = 0;
  for (const auto &[monomial, coefficient] : coefficients)
    divisor = std::gcd(divisor, coefficient);
  return divisor;
}

Polynomial Polynomial::dividedBy(std::int64_t divisor) const {
  Polynomial quotient = *this;
  for (auto &[monomial, coefficient] : quotient.coefficients)
    coefficient /= divisor;
  return quotient;
}

Polynomial Polynomial::withAtoms(llvm::function_ref<Expr(Expr)> change) const {
  Polynomial changed;
  for (const auto &[monomial, coefficient] : coefficients) {
    Monomial atoms = monomial;
    std::ranges::transform(atoms, atoms.begin(), change);
    changed += Polynomial(std::move(atoms), coefficient);
  }
  return changed;
}

Expr Polynomial::toExpr(Type type) const {
  std::vector<std::pair<Monomial, std::int64_t>> ordered(coefficients.begin(), coefficients.end());
  // As people write it: products first, the constant last, and no minus sign in front.
  std::ranges::sort(ordered, std::greater(), [](const auto &term) {
    return std::tuple(!term.first.empty(), term.second > 0, term.first.size(),
                      std::abs(term.second), term.first);
  });
  Expr sum;
  for (const auto &[monomial, coefficient] : ordered) {
    Expr product = integer(type, 1);
    for (const Expr atom : monomial)
      product = binary(Op::Multiply, product, convert(type, atom));
    const bool subtract = coefficient < 0 && sum;
    product = binary(Op::Multiply, product,
                     integer(type, subtract ? wrappingProduct(coefficient, -1) : coefficient));
    sum = sum ? binary(subtract ? Op::Subtract : Op::Add, sum, product) : product;
  }
  return sum ? sum : zero(type);
}

Polynomial &Polynomial::operator+=(const Polynomial &other) {
  spend(1 + other.coefficients.size());
  for (const auto &[monomial, coefficient] : other.coefficients) {
    std::int64_t &mine = coefficients[monomial];
    mine = static_cast<std::int64_t>(static_cast<std::uint64_t>(mine) +
                                     static_cast<std::uint64_t>(coefficient));
    if (mine == 0)
      coefficients.erase(monomial);
  }
  return *this;
}

Polynomial operator*(const Polynomial &a, const Polynomial &b) {
  Polynomial product;
  for (const auto &[left, x] : a.coefficients)
    for (const auto &[right, y] : b.coefficients) {
      Monomial atoms = left;
      atoms.insert(atoms.end(), right.begin(), right.end());
      product += Polynomial(std::move(atoms), wrappingProduct(x, y));
    }
  return product;
}

Polynomial polynomialOf(Expr expr, WrapPolicy assumeNoWrap) {
  const auto expand = [&](Expr part) { return polynomialOf(part, assumeNoWrap); };
  if (const auto constant = asInteger(expr))
    return *constant;
  if (mayWrap(expr)) {
    if (assumeNoWrap)
      if (Polynomial value = modular(sizeOf(expr->type) < 4 ? expr[0] : expr, assumeNoWrap);
          assumeNoWrap(expr, value))
        return value;
    return Polynomial::atom(expr);
  }
  if (convertsInteger(expr) && (sizeOf(expr->type) == 8 || holdsAllOf(expr->type, expr[0]->type)))
    return expand(expr[0]);
  if (expr->type != Type::U32 && sizeOf(expr->type) >= 4)
    if (auto sum = ringOperation(expr, expand))
      return *sum;
  if (isDivision(expr) && isSigned(expr->type))
    if (const auto divisor = asInteger(expr[1]); divisor && *divisor > 0)
      if (const Polynomial dividend = expand(expr[0]); dividend.content() % *divisor == 0)
        return expr->op == Op::Divide ? dividend.dividedBy(*divisor) : 0;
  return Polynomial::atom(expr);
}

Polynomial recombined(const Polynomial &value) {
  Quotients quotients;
  Polynomial joined;
  for (const auto &[monomial, coefficient] : value.terms()) {
    Polynomial term = coefficient;
    for (const Expr atom : monomial)
      term = term * quotients.expand(atom);
    joined += term;
  }
  return joined.hasAtom(isDivision) ? value : joined;
}

Expr fitsIn(Type type, Expr value) {
  if (sizeOf(type) == 8)
    return isSigned(type) ? boolean(true) : binary(Op::GreaterEqual, value, zero(Type::I64));
  const std::int64_t count = std::int64_t{1} << (8 * sizeOf(type));
  const std::int64_t lowest = isSigned(type) ? -count / 2 : 0;
  return binary(Op::And, binary(Op::GreaterEqual, value, integer(Type::I64, lowest)),
                binary(Op::Less, value, integer(Type::I64, lowest + count)));
}

} // namespace looplift::ir
