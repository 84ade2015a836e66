#include "normalize/Canonical.h"

#include "ir/Address.h"
#include "ir/Intrinsic.h"
#include "ir/Walk.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>

namespace looplift::normalize {
namespace {

using namespace ir;

/// SIMD code negates, and takes magnitudes, by masks.
Expr withoutSignMask(Expr value) {
  if (value->op != Op::BitCast || !isFloat(value->type) ||
      (value[0]->op != Op::BitXor && value[0]->op != Op::BitAnd))
    return value;
  const Expr bits = value[0];
  const std::int64_t sign = llvm::minIntN(8 * sizeOf(value->type));
  const Expr number = withoutSignMask(bitCast(value->type, bits[0]));
  if (bits->op == Op::BitXor && bits[1] == integer(bits->type, sign))
    return unary(Op::Negate, number);
  if (bits->op == Op::BitAnd && bits[1] == integer(bits->type, ~sign))
    return call(Intrinsic::Fabs, value->type, {number});
  return value;
}

class Speller {
public:
  Expr operator()(Expr expr) {
    if (const auto found = known.find(expr); found != known.end())
      return found->second;
    const Expr spelled = spell(expr);
    return known[expr] = spelled;
  }

private:
  Polynomial spell(const Polynomial &sum) {
    return sum.withAtoms([&](Expr atom) { return (*this)(atom); });
  }

  Expr spell(Expr expr) {
    if (isStep(expr)) {
      const Expr base = baseOf(expr);
      const Polynomial bytes = spell(polynomialOf(expr) - polynomialOf(base));
      return bytes.isZero() ? (*this)(base) : index((*this)(base), bytes.toExpr(), constant(1));
    }
    if (isInteger(expr->type) && sizeOf(expr->type) == 8)
      if (const Polynomial sum = polynomialOf(expr); sum != Polynomial::atom(expr))
        return convert(expr->type, spell(sum).toExpr());
    std::vector<Expr> operands = expr->operands;
    for (Expr &operand : operands)
      operand = (*this)(operand);
    if (expr->op == Op::Greater || expr->op == Op::GreaterEqual)
      return binary(mirrored(expr->op), operands[1], operands[0]);
    if (isFloat(expr->type) && (expr->op == Op::Add || expr->op == Op::Multiply))
      std::ranges::sort(operands);
    return withoutSignMask(withOperands(expr, std::move(operands)));
  }

  ExprMap known;
};

} // namespace

Expr canonical(Expr expr) { return Speller()(expr); }

Polynomial Sums::operator()(Expr expr) {
  return polynomialOf(expr).withAtoms(
      [&](Expr atom) { return atoms.try_emplace(canonical(atom), atom).first->second; });
}

} // namespace looplift::normalize
