// Integer expressions in a canonical form, so that subscripts can be compared and taken apart.
//   (i * ny + j) * nz + k + 1      ny*nz*i + nz*j + k + 1
// An atom is a variable, or anything that is not a sum or a product: `(i + 1) % n`, `col[e]`.
#pragma once

#include "ir/Expr.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <map>
#include <optional>
#include <vector>

namespace looplift::ir {

/// Atoms in order, repeated for powers. Empty for the constant term.
using Monomial = std::vector<Expr>;

class Polynomial {
public:
  Polynomial() = default;
  Polynomial(std::int64_t constant) : Polynomial({}, constant) {}
  Polynomial(Monomial monomial, std::int64_t coefficient);
  static Polynomial atom(Expr expr) { return {{expr}, 1}; }

  [[nodiscard]] const std::map<Monomial, std::int64_t> &terms() const { return coefficients; }
  [[nodiscard]] bool isZero() const { return coefficients.empty(); }
  [[nodiscard]] std::optional<std::int64_t> asConstant() const;
  [[nodiscard]] std::int64_t coefficient(const Monomial &monomial) const;
  [[nodiscard]] bool hasAtom(llvm::function_ref<bool(Expr)> test) const;
  /// The terms that have such an atom.
  [[nodiscard]] Polynomial termsWith(llvm::function_ref<bool(Expr)> test) const;
  /// What multiplies each product of such atoms; the rest stands under the empty product.
  /// For i and j in `n*i + i + j + 2`: {i: n + 1, j: 1, {}: 2}.
  [[nodiscard]] std::map<Monomial, Polynomial>
  multipliersOf(llvm::function_ref<bool(Expr)> test) const;
  /// The greatest common divisor of the coefficients; 0 for zero.
  [[nodiscard]] std::int64_t content() const;
  /// The divisor must divide content().
  [[nodiscard]] Polynomial dividedBy(std::int64_t divisor) const;
  [[nodiscard]] Polynomial withAtoms(llvm::function_ref<Expr(Expr)> change) const;
  /// Computed in that signed type.
  [[nodiscard]] Expr toExpr(Type type = Type::I64) const;

  Polynomial &operator+=(const Polynomial &other);
  friend Polynomial operator+(Polynomial a, const Polynomial &b) { return a += b; }
  friend Polynomial operator*(const Polynomial &a, const Polynomial &b);
  friend Polynomial operator-(const Polynomial &a, const Polynomial &b) { return a + b * -1; }
  auto operator<=>(const Polynomial &) const = default;

private:
  std::map<Monomial, std::int64_t> coefficients;
};

/// Asked where 32-bit arithmetic may wrap, with the expression and its value if it does not.
/// True takes that value, and the caller must see to it that it fits. False makes an atom.
using WrapPolicy = llvm::function_ref<bool(Expr, const Polynomial &)>;

/// The value of an integer or a pointer. One of 64 bits is read as signed.
Polynomial polynomialOf(Expr expr, WrapPolicy assumeNoWrap = nullptr);

/// Joins quotients and remainders that make a whole again: `p / n * n + p % n` is `p`.
Polynomial recombined(const Polynomial &value);

/// In I64, the type of polynomials and ranges.
inline Expr constant(std::int64_t value) { return integer(Type::I64, value); }
/// Whether an I64 lies in the range of a type, or of its lower half if that is U64.
Expr fitsIn(Type type, Expr value);

} // namespace looplift::ir
