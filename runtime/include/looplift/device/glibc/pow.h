// pow, as exp(y * log|x|) with a logarithm of more than the result's precision.
#pragma once

#include "looplift/device/glibc/exp.h"
#include "looplift/device/glibc/log.h"
#include "looplift/device/glibc/pow_tables.h"

namespace looplift::glibc {
namespace detail {

/// y * log(x), with a logarithm of about 68 bits.
LOOPLIFT_ARITHMETIC Sum exponentOfPower(double x, double y) {
  const Factors f = factorsOf(x, 0x3fe69555);
  const FinePoint c = powPoint(f.place >> 13);
  const double r = fma(f.z, c.inverse, -1.0);
  const Sum linear = exactSum(fma(f.k, ln2High, c.logarithm), r);
  const Sum square = exactProduct(r, -0.5 * r);
  const Sum toSquare = exactSum(linear.high, square.high);
  const double errors = fma(f.k, ln2Low, c.rest) + linear.low + square.low + toSquare.low;
  const double ofCube = horner(square.high, horner(r, -0x1.555555555556p-1, 0x1.0000000000006p-1),
                               horner(r, 0x1.999999959554ep-1, -0x1.555555529a47ap-1),
                               horner(r, -0x1.2495b9b4845e9p0, 0x1.0002b8b263fc3p0));
  const Sum logarithm = exactSum(toSquare.high, fma(r * square.high, ofCube, errors));
  const Sum product = exactProduct(y, logarithm.high);
  return {product.high, fma(y, logarithm.low, product.low)};
}

/// Whether y, which is an integer or infinite, is odd.
template <class T> LOOPLIFT_ARITHMETIC bool isOdd(T y) { return trunc(y / 2) != y / 2; }

/// x^y, given |x|^y, for an x that is finite and not 0.
template <class T> LOOPLIFT_ARITHMETIC T signedPower(T x, T y, T size) {
  if (x > 0)
    return size;
  return trunc(y) != y ? NAN : isOdd(y) ? -size : size;
}

template <class T> LOOPLIFT_ARITHMETIC bool isEdgeOfPower(T x, T y) {
  return !(isPositiveFinite(fabs(x)) && arithmetic::isFinite(y));
}

/// The cases of C's Annex F: x is 0, or x or y is not finite.
template <class T> LOOPLIFT_RARE_ARITHMETIC T edgePower(T x, T y) {
  if (isNaN(x) || isNaN(y))
    return (x == 1 || y == 0) && !isSignalling(x) && !isSignalling(y) ? 1 : NAN;
  if (y == 0 || fabs(x) == 1)
    return 1;
  const T size = (fabs(x) > 1) == (y > 0) ? INFINITY : 0;
  return trunc(y) == y && isOdd(y) ? copysign(size, x) : size;
}

inline LOOPLIFT_RARE_ARITHMETIC double extremePower(double x, double y) {
  if (isEdgeOfPower(x, y))
    return edgePower(x, y);
  const Sum exponent = exponentOfPower(fabs(x) < DBL_MIN ? normalised(fabs(x)) : fabs(x), y);
  return signedPower(x, y,
                     isModerate(exponent.high)
                         ? fusedValue(naturalExponential(exponent.high, exponent.low))
                         : extremeExp(exponent.high, exponent.low));
}

} // namespace detail

LOOPLIFT_ARITHMETIC double pow(double x, double y) {
  using namespace detail;
  const Sum exponent = exponentOfPower(fabs(x), y);
  if (!isPositiveNormal(fabs(x)) || !isModerate(exponent.high))
    return extremePower(x, y);
  return signedPower(x, y, fusedValue(naturalExponential(exponent.high, exponent.low)));
}

LOOPLIFT_ARITHMETIC float pow(float x, float y) {
  using namespace detail;
  if (isEdgeOfPower(x, y))
    return edgePower(x, y);
  const Factors f = coarseFactorsOf(fabsf(x));
  const Point c = coarseLog2Point(f.place >> 16);
  const double r = fma(f.z, c.inverse, -1.0);
  const double r2 = r * r;
  const double toCubic = horner(r2, horner(r, f.k + c.logarithm, 0x1.71547652ab82bp0),
                                horner(r, -0x1.7154748bef6c8p-1, 0x1.ec70a6ca7baddp-2));
  const double logarithm =
      fma(r2 * r2, horner(r, -0x1.71969a075c67ap-2, 0x1.27616c9496e0bp-2), toCubic);
  return signedPower(x, y, coarseExp2(clamped(y * logarithm)));
}

} // namespace looplift::glibc
