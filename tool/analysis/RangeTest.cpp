#include "analysis/RangeTest.h"

#include "ir/Extremes.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>

#include <array>

namespace looplift::analysis {
namespace {

using namespace ir;

/// A number and its square are even or odd together.
bool isAlwaysEven(const Polynomial &value) {
  Polynomial reduced;
  for (const auto &[monomial, coefficient] : value.terms()) {
    const ExprSet atoms(monomial.begin(), monomial.end());
    reduced += Polynomial({atoms.begin(), atoms.end()}, coefficient);
  }
  return reduced.content() % 2 == 0;
}

/// Twice the value, without the halves that leave no remainder.
Polynomial doubled(const Polynomial &value) {
  Polynomial result;
  for (const auto &[monomial, coefficient] : value.terms()) {
    const Expr atom = monomial.size() == 1 ? monomial[0] : Expr();
    const bool halves = atom && ((atom->op == Op::Divide && asInteger(atom[1]) == 2) ||
                                 (atom->op == Op::ShiftRight && asInteger(atom[1]) == 1));
    if (halves && !mayShiftOut(atom[0]) && isAlwaysEven(polynomialOf(atom[0])))
      result += polynomialOf(atom[0]) * coefficient;
    else
      result += Polynomial(monomial, coefficient) * 2;
  }
  return result;
}

/// The values of a doubled subscript in one iteration of a loop.
struct Span {
  Polynomial low;
  Polynomial high;
};

class RangeTest {
public:
  RangeTest(const Variance &variance, const Access &a, const Access &b, std::size_t subscript,
            int sign)
      : variance(variance), accesses{&a, &b}, subscript(subscript), sign(sign) {}

  /// When the subscripts rise, times the sign, from each iteration of the loop to all later ones.
  [[nodiscard]] Expr conditionAt(std::size_t depth) const {
    const Stmt &loop = *accesses[0]->context.loops[depth];
    const std::array spans{spanOf(*accesses[0], depth), spanOf(*accesses[1], depth)};
    if (!spans[0] || !spans[1])
      return {};
    Expr all = boolean(true);
    for (const std::optional<Span> &later : spans) {
      const Polynomial next =
          replaced(later->low, loop.target, Polynomial::atom(loop.target) + loop.step);
      for (const Polynomial &gap :
           {next - later->low, next - spans[0]->high - 1, next - spans[1]->high - 1}) {
        const Expr holds = neverNegative(gap, depth);
        if (!holds)
          return {};
        all = bothOf(all, holds);
      }
    }
    return all;
  }

private:
  [[nodiscard]] bool isOfCounters(const Polynomial &value) const {
    return !value.hasAtom(
        [&](Expr atom) { return variance.varies(atom) && !variance.isCounter(atom); });
  }

  [[nodiscard]] std::optional<Span> spanOf(const Access &access, std::size_t depth) const {
    Polynomial first = doubled(access.subscripts[subscript]) * sign;
    for (const Stmt *loop : access.context.loops)
      first = withoutChoices(first, *loop);
    const int further = subscript + 1 == access.subscripts.size() ? 2 * (access.width() - 1) : 0;
    std::optional<Polynomial> low = first - (sign < 0 ? further : 0);
    std::optional<Polynomial> high = *low + further;
    for (const Stmt *inner : llvm::reverse(llvm::drop_begin(access.context.loops, depth + 1))) {
      low = leastIn(*inner, *low);
      high = greatestIn(*inner, *high);
      if (!low || !high)
        return std::nullopt;
    }
    return isOfCounters(first) && isOfCounters(*low) && isOfCounters(*high)
               ? std::optional(Span{*low, *high})
               : std::nullopt;
  }

  /// In all iterations of the loop that another follows.
  [[nodiscard]] Expr neverNegative(const Polynomial &gap, std::size_t depth) const {
    const Loops &loops = accesses[0]->context.loops;
    const Stmt &own = *loops[depth];
    const Stmt butLast{.kind = own.kind,
                       .target = own.target,
                       .value = own.value,
                       .limit = (polynomialOf(own.limit) - own.step).toExpr(),
                       .step = own.step};
    std::optional<Polynomial> value = leastIn(butLast, gap);
    for (const Stmt *loop : llvm::reverse(llvm::ArrayRef(loops).take_front(depth)))
      value = value ? leastIn(*loop, *value) : std::nullopt;
    // A condition that large sizes fail is of no use.
    const auto grows = [&](const auto &term) {
      return term.second > 0 || (term.first.empty() && !value->asConstant());
    };
    return value && !variance.varies(*value) && llvm::all_of(value->terms(), grows)
               ? binary(Op::GreaterEqual, value->toExpr(), constant(0))
               : Expr();
  }

  const Variance &variance;
  std::array<const Access *, 2> accesses;
  std::size_t subscript;
  int sign;
};

} // namespace

ExprSet squaredCounters(const Variance &variance, const Polynomial &value) {
  ExprSet squared;
  const Polynomial whole = doubled(value);
  for (const Monomial &monomial : llvm::make_first_range(whole.terms()))
    if (monomial.size() == 2 && monomial[0] == monomial[1] && variance.isCounter(monomial[0]))
      squared.insert(monomial[0]);
  return squared;
}

Expr conditionOfRanges(const Variance &variance, const Access &a, const Access &b,
                       const Stmt &loop) {
  // Iterations that differ in this loop first differ in it, or in one round it.
  const std::size_t depth = llvm::find(a.context.loops, &loop) - a.context.loops.begin();
  Expr best;
  for (std::size_t at = 0; at < a.subscripts.size(); ++at) {
    if (squaredCounters(variance, a.subscripts[at]).empty())
      continue;
    Expr all = boolean(true);
    for (std::size_t outer = 0; all && outer <= depth; ++outer) {
      const Expr rises = RangeTest(variance, a, b, at, 1).conditionAt(outer);
      const Expr falls = RangeTest(variance, a, b, at, -1).conditionAt(outer);
      const Expr either = rises && falls ? binary(Op::Or, rises, falls) : rises ? rises : falls;
      all = either ? bothOf(all, either) : Expr();
    }
    best = best ? best : all;
  }
  return best;
}

} // namespace looplift::analysis
