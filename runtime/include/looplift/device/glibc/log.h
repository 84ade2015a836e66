// log, log2 and log10. With x = 2^k * z, and a table's point c near z,
//   log(x) = k log(2) + log(c) + log(1 + r),   r = z/c - 1
// Near 1 the terms cancel, so in double a longer polynomial in x - 1 takes over there.
#pragma once

#include "looplift/device/glibc/log_tables.h"

namespace looplift::glibc {
namespace detail {

/// log(2). The high part's product with any exponent is exact.
constexpr double ln2High = 0x1.62e42fefa38p-1;
constexpr double ln2Low = 0x1.ef35793c7673p-45;

/// 2^k * z
struct Factors {
  double k;
  double z;
  /// How far z is into its range, in 20 bits.
  unsigned place;
};

/// The range of z starts at the number with the high word `start`, and ends at twice that.
LOOPLIFT_ARITHMETIC Factors factorsOf(double x, unsigned start) {
  const unsigned offset = highWord(x) - start;
  const int k = static_cast<int>(offset) >> 20;
  return {static_cast<double>(k), scaled(x, -k), offset & 0xfffff};
}

/// For factorsOf(): a subnormal number's bits as if the exponent could go below its least.
LOOPLIFT_ARITHMETIC double normalised(double x) { return scaled(x * 0x1p52, -52); }

/// Any logarithm of what is not a positive finite number.
template <class T> LOOPLIFT_ARITHMETIC T edgeLogarithm(T x) {
  return x == 0 ? -INFINITY : x > 0 ? x : NAN;
}

template <class T> LOOPLIFT_ARITHMETIC bool isPositiveFinite(T x) { return x > 0 && x < INFINITY; }

LOOPLIFT_ARITHMETIC double logByTable(double x) {
  const Factors f = factorsOf(x, 0x3fe60000);
  const Point c = logPoint(f.place >> 13);
  const double r = fma(f.z, c.inverse, -1.0);
  const double r2 = r * r;
  const Sum linear = exactSum(fma(f.k, ln2High, c.logarithm), r);
  const double toSquare = fma(r2, -0x1.0000000000001p-1, fma(f.k, ln2Low, linear.low));
  const double ofCube = horner(r2, horner(r, 0x1.555555551305bp-2, -0x1.fffffffeb459p-3),
                               horner(r, 0x1.999b324f10111p-3, -0x1.55575e506c89fp-3));
  return fma(r * r2, ofCube, toSquare) + linear.high;
}

/// log(1 + r)
LOOPLIFT_ARITHMETIC double logNearOne(double r) {
  const double r2 = r * r;
  const double r3 = r * r2;
  const double ofCube = horner(
      r3, fma(r2, 0x1.999999995dd0cp-3, horner(r, 0x1.5555555555577p-2, -0x1.ffffffffffdcbp-3)),
      fma(r2, -0x1.fffffa4423d65p-4, horner(r, -0x1.55555556745a7p-3, 0x1.24924a344de3p-3)),
      fma(r2, 0x1.78182f7afd085p-4, horner(r, 0x1.c7184282ad6cap-4, -0x1.999eb43b068ffp-4)),
      -0x1.5521375d145cdp-4);
  // The first half of r's bits, whose square is exact.
  const double head = fma(r, -0x1p27, fma(r, 0x1p27, r));
  const double square = head * head;
  const double high = fma(square, -0.5, r);
  const double low = fma(-0.5 * (r - head), r + head, fma(square, -0.5, r - high));
  return high + fma(r3, ofCube, low);
}

/// r / log(2)
LOOPLIFT_ARITHMETIC Sum overLn2(double r) {
  const Sum product = exactProduct(r, 0x1.71547652p0);
  return {product.high, fma(r, 0x1.705fc2eefa2p-33, product.low)};
}

LOOPLIFT_ARITHMETIC double log2ByTable(double x) {
  const Factors f = factorsOf(x, 0x3fe60000);
  const Point c = log2Point(f.place >> 14);
  const double r = fma(f.z, c.inverse, -1.0);
  const double r2 = r * r;
  const Sum term = overLn2(r);
  const Sum linear = exactSum(f.k + c.logarithm, term.high);
  const double ofSquare = fma(r2 * r2, horner(r, -0x1.ec7b328ea92bcp-3, 0x1.a6225e117f92ep-3),
                              horner(r2, horner(r, -0x1.71547652b8339p-1, 0x1.ec709dc3a04bep-2),
                                     horner(r, -0x1.7154764702ffbp-2, 0x1.2776c50034c48p-2)));
  return fma(r2, ofSquare, linear.low + term.low) + linear.high;
}

/// log2(1 + r)
LOOPLIFT_ARITHMETIC double log2NearOne(double r) {
  const double r2 = r * r;
  const double r4 = r2 * r2;
  const Sum term = overLn2(r);
  const double ofSquare = horner(r, -0x1.71547652b82fep-1, 0x1.ec709dc3a03f7p-2);
  const double high = fma(r2, ofSquare, term.high);
  const double low = fma(r2, ofSquare, term.high - high) + term.low;
  return high + horner(r4, low,
                       horner(r2, horner(r, -0x1.71547652b7c3fp-2, 0x1.2776c50f05be4p-2),
                              horner(r, -0x1.ec709dd768fe5p-3, 0x1.a61761ec4e736p-3)),
                       horner(r2, horner(r, -0x1.7153fbc64a79bp-3, 0x1.484d154f01b4ap-3),
                              horner(r, -0x1.289e4a72c383cp-3, 0x1.0b32f285aee66p-3)));
}

inline LOOPLIFT_RARE_ARITHMETIC double extremeLog(double x) {
  return isPositiveFinite(x) ? logByTable(normalised(x)) : edgeLogarithm(x);
}
inline LOOPLIFT_RARE_ARITHMETIC double extremeLog2(double x) {
  return isPositiveFinite(x) ? log2ByTable(normalised(x)) : edgeLogarithm(x);
}

/// Whether x's high word is in [first, end).
LOOPLIFT_ARITHMETIC bool isBetween(double x, unsigned first, unsigned end) {
  return highWord(x) - first < end - first;
}

/// Every positive float is a normal double.
LOOPLIFT_ARITHMETIC Factors coarseFactorsOf(float x) { return factorsOf(x, 0x3fe66000); }

} // namespace detail

LOOPLIFT_ARITHMETIC double log(double x) {
  using namespace detail;
  if (isBetween(x, 0x3fee0000, 0x3ff10900))
    return logNearOne(x - 1);
  return isPositiveNormal(x) ? logByTable(x) : extremeLog(x);
}

LOOPLIFT_ARITHMETIC double log2(double x) {
  using namespace detail;
  if (isBetween(x, 0x3feea4af, 0x3ff0b559))
    return log2NearOne(x - 1);
  return isPositiveNormal(x) ? log2ByTable(x) : extremeLog2(x);
}

LOOPLIFT_ARITHMETIC float log(float x) {
  using namespace detail;
  if (!isPositiveFinite(x))
    return edgeLogarithm(x);
  const Factors f = coarseFactorsOf(x);
  const Point c = coarseLogPoint(f.place >> 16);
  const double r = fma(f.z, c.inverse, -1.0);
  return static_cast<float>(horner(r * r, fma(f.k, 0x1.62e42fefa39efp-1, c.logarithm) + r,
                                   horner(r, -0x1.ffffef20a4123p-2, 0x1.5575b0be00b6ap-2),
                                   -0x1.00ea348b88334p-2));
}

LOOPLIFT_ARITHMETIC float log2(float x) {
  using namespace detail;
  if (!isPositiveFinite(x))
    return edgeLogarithm(x);
  const Factors f = coarseFactorsOf(x);
  const Point c = coarseLog2Point(f.place >> 16);
  const double r = fma(f.z, c.inverse, -1.0);
  return static_cast<float>(horner(r * r, horner(r, f.k + c.logarithm, 0x1.715475f35c8b8p0),
                                   horner(r, -0x1.715479ffae3dep-1, 0x1.ecabf496832ep-2),
                                   -0x1.712b6f70a7e4dp-2));
}

namespace detail {

/// From the natural logarithm of a fraction on the same side of 1 as x, so that nothing cancels.
/// The constants are 1/log(10) and the two parts of log10(2).
template <class T> LOOPLIFT_ARITHMETIC T decimalLog(T x, T perLn10, T high, T low) {
  if (!isPositiveFinite(x))
    return edgeLogarithm(x);
  int exponent = 0;
  const T fraction = frexp(x, &exponent);
  const T k = x < 1 ? exponent : exponent - 1;
  return (k * low + perLn10 * log(x < 1 ? fraction : 2 * fraction)) + k * high;
}

} // namespace detail

LOOPLIFT_ARITHMETIC double log10(double x) {
  return detail::decimalLog(x, 0x1.bcb7b1526e50ep-2, 0x1.34413509f6p-2, 0x1.9fef311f12b36p-42);
}

LOOPLIFT_ARITHMETIC float log10(float x) {
  return detail::decimalLog(x, 0x1.bcb7b2p-2F, 0x1.3441p-2F, 0x1.a84fb6p-21F);
}

} // namespace looplift::glibc
