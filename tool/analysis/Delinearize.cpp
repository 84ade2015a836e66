#include "analysis/Delinearize.h"

#include "analysis/RangeTest.h"
#include "ir/Address.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace looplift::analysis {
namespace {

using namespace ir;

/// Constant strides that differ by no more than this factor are one dimension: a[i] and a[2 * i].
constexpr std::int64_t SameDimension = 4;

struct Term {
  Monomial monomial;
  std::int64_t coefficient;
};

/// The term of the highest degree.
Term leading(const Polynomial &polynomial) {
  const auto &[monomial, coefficient] =
      *std::ranges::max_element(polynomial.terms(), {}, [](const auto &term) {
        return std::pair(term.first.size(), term.first);
      });
  return {monomial, coefficient};
}

bool isSmaller(const Polynomial &a, const Polynomial &b) {
  const Term x = leading(a);
  const Term y = leading(b);
  return std::tuple(x.monomial.size(), x.coefficient, a.terms().size(), a) <
         std::tuple(y.monomial.size(), y.coefficient, b.terms().size(), b);
}

/// Takes what it can of the stride out of `rest`, and gives the quotient. Numbers are rounded to
/// the nearest, so that `c - 1` stays in its row.
Polynomial divide(Polynomial &rest, const Polynomial &stride) {
  const Term lead = leading(stride);
  Polynomial quotient;
  std::set<Monomial> done;
  for (bool found = true; found;) {
    found = false;
    for (const auto &[monomial, coefficient] : rest.terms()) {
      if (!std::ranges::includes(monomial, lead.monomial) || !done.insert(monomial).second)
        continue;
      Monomial factor;
      std::ranges::set_difference(monomial, lead.monomial, std::back_inserter(factor));
      const std::int64_t half = monomial.empty() ? (lead.coefficient - 1) / 2 : 0;
      const Polynomial part(factor,
                            (coefficient + (coefficient < 0 ? -half : half)) / lead.coefficient);
      quotient += part;
      rest = rest - part * stride;
      found = true;
      break;
    }
  }
  return quotient;
}

/// What multiplies each varying quantity in the index, made positive. The `n * i` of a packed
/// triangle's `n * i - i * (i + 1) / 2` is no stride.
void addMultipliers(const Variance &variance, const Polynomial &byte, std::set<Polynomial> &into) {
  const auto varies = [&](Expr atom) { return variance.varies(atom); };
  const ExprSet squared = squaredCounters(variance, byte);
  for (const auto &[varying, multiplier] : byte.multipliersOf(varies))
    if (!varying.empty() && (varying.size() > 1 || !squared.contains(varying[0])))
      into.insert(multiplier * (leading(multiplier).coefficient < 0 ? -1 : 1));
}

/// The size of a plane that a parameter or a number chooses, as in `a[n][j][k]` on an array of
/// arrays. Without it, `n` would be taken for a shift of `j`.
void addDeclaredStrides(const Variance &variance, Expr address, std::set<Polynomial> &into) {
  for (; isStep(address); address = address[0]) {
    const Expr outer = address[0];
    if (address->op == Op::Index && outer->op == Op::Index && outer[2] != address[2] &&
        (!asInteger(outer[1]) || !isStep(outer[0])) && !variance.varies(outer[1]) &&
        !variance.varies(outer[2]))
      if (const Polynomial stride = polynomialOf(outer[2]);
          !stride.isZero() && leading(stride).coefficient > 0)
        into.insert(stride);
  }
}

/// The declared size of a row that a counter takes a few at a time, with a shift: `a[2*k + 1][i]`.
void addSkippedRows(const Variance &variance, Expr address, std::set<Polynomial> &into) {
  for (; isStep(address); address = address[0]) {
    const Expr outer = address[0];
    if (address->op != Op::Index || outer->op != Op::Index || outer[2] == address[2] ||
        asInteger(outer[2]).value_or(0) <= 0 || !variance.varies(outer[1]))
      continue;
    const Polynomial row = polynomialOf(outer[1]);
    const std::int64_t step = variance.varyingPart(row).content();
    if (step > 1 && step <= SameDimension && row.coefficient({}) % step != 0)
      into.insert(polynomialOf(outer[2]));
  }
}

/// In `a[2*k + 1][2*i]` the counter moves by two rows, and the shift by one shows what a row is.
Polynomial refined(const Polynomial &stride, const std::set<Polynomial> &shifts) {
  const Term lead = leading(stride);
  std::int64_t unit = lead.coefficient;
  for (const Polynomial &shift : shifts)
    for (const auto &[monomial, coefficient] : shift.terms())
      if (!lead.monomial.empty() && std::ranges::includes(monomial, lead.monomial))
        unit = std::gcd(unit, coefficient);
  const std::int64_t factor = lead.coefficient / unit;
  return factor <= SameDimension && stride.content() % factor == 0 ? stride.dividedBy(factor)
                                                                   : stride;
}

/// In `a[(v*ny + j)*nx + i]` with numbers for v, no counter shows the size of a plane. Stores to
/// three or more places at even distances do, and those are whole rows. Nothing if there are none.
std::optional<Polynomial> planeOf(const std::set<Polynomial> &shifts, const Polynomial &row) {
  constexpr std::size_t FewestPlanes = 3;
  if (shifts.size() < FewestPlanes || row.asConstant())
    return std::nullopt;
  std::vector<Polynomial> distances;
  std::int64_t unit = 0;
  for (auto shift = std::next(shifts.begin()); shift != shifts.end(); ++shift)
    unit = std::gcd(unit, leading(distances.emplace_back(*shift - *shifts.begin())).coefficient);
  const std::int64_t planes = leading(distances[0]).coefficient / unit;
  if (distances[0].content() % planes != 0)
    return std::nullopt;
  Polynomial plane = distances[0].dividedBy(planes);
  Polynomial rest = plane;
  const auto isWhole = [&](const Polynomial &distance) {
    return distance == plane * (leading(distance).coefficient / unit);
  };
  if (divide(rest, row).asConstant() || !rest.isZero() || !std::ranges::all_of(distances, isWhole))
    return std::nullopt;
  return plane;
}

/// Whether a subscript can only be negative, like the `-1` that `i*n + n - 1` leaves.
bool looksNegative(const Polynomial &subscript) {
  return !subscript.isZero() &&
         std::ranges::all_of(subscript.terms(), [](const auto &term) { return term.second < 0; });
}

} // namespace

void StrideFinder::add(const Variance &variance, Expr address, const Polynomial &byte) {
  addMultipliers(variance, byte, multipliers);
  addDeclaredStrides(variance, address, multipliers);
  addSkippedRows(variance, address, multipliers);
  shifts.insert(byte - variance.varyingPart(byte));
}

void StrideFinder::addStore(const Variance &variance, const Polynomial &byte) {
  storedShifts.insert(byte - variance.varyingPart(byte));
}

std::vector<Polynomial> StrideFinder::strides() const {
  std::vector<Polynomial> candidates(multipliers.begin(), multipliers.end());
  std::ranges::sort(candidates, isSmaller);
  std::vector<Polynomial> chosen;
  for (const Polynomial &candidate : candidates) {
    const Term lead = leading(candidate);
    const bool close = !chosen.empty() && leading(chosen.back()).monomial == lead.monomial &&
                       lead.coefficient <= SameDimension * leading(chosen.back()).coefficient;
    if (!close)
      chosen.push_back(candidate);
  }
  for (Polynomial &stride : chosen)
    stride = refined(stride, shifts);
  if (chosen.empty() || chosen.front() != 1)
    chosen.insert(chosen.begin(), 1);
  if (const std::optional<Polynomial> plane = planeOf(storedShifts, chosen.back()))
    chosen.push_back(*plane);
  std::ranges::reverse(chosen);
  return chosen;
}

std::int64_t bytesOfFixedSubscripts(Expr address) {
  std::int64_t bytes = 0;
  for (Expr next; isStep(address); next = address, address = address[0]) {
    // Beside a step of the same size, it is pointer arithmetic.
    const auto isAlike = [&](Expr step) {
      return step && step->op == Op::Index && step[2] == address[2];
    };
    if (address->op == Op::Index && !isAlike(next) && !isAlike(address[0]))
      bytes += std::max<std::int64_t>(asInteger(address[1]).value_or(0), 0) *
               std::max<std::int64_t>(asInteger(address[2]).value_or(0), 0);
  }
  return bytes;
}

std::vector<Polynomial> delinearize(Polynomial byte, const std::vector<Polynomial> &strides,
                                    std::int64_t within) {
  byte += -within;
  std::vector<Polynomial> subscripts;
  subscripts.reserve(strides.size());
  for (const Polynomial &stride : strides)
    subscripts.push_back(divide(byte, stride));
  for (std::size_t at = strides.size() - 1; at > 0; --at) {
    Polynomial rest = strides[at - 1];
    const Polynomial extent = divide(rest, strides[at]);
    if (rest.isZero() && looksNegative(subscripts[at])) {
      subscripts[at] += extent;
      subscripts[at - 1] += -1;
    }
  }
  for (std::size_t at = 0; at < strides.size(); ++at)
    if (const std::optional<std::int64_t> stride = strides[at].asConstant()) {
      subscripts[at] += within / *stride;
      within %= *stride;
    }
  return subscripts;
}

} // namespace looplift::analysis
