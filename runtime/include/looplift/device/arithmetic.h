// Arithmetic that a kernel must do as the host's compiler and C library do it, where CUDA's own
// differs or is missing:
//   z = a * b;           recovers infinities from NaNs, as C's Annex G asks
//   m = fmax(-0.0, x);   picks the same zero as glibc
// Complex numbers are pairs of scalars. Each function gives one part, so that all are pure.
#pragma once

#include <float.h>
#include <math.h>
#include <string.h>

#ifdef __CUDACC__
#define LOOPLIFT_ARITHMETIC __host__ __device__ inline
#define LOOPLIFT_RARE_ARITHMETIC __host__ __device__ __noinline__
#else
#define LOOPLIFT_ARITHMETIC inline
#define LOOPLIFT_RARE_ARITHMETIC __attribute__((noinline))
#endif

namespace looplift {

template <class To, class From> LOOPLIFT_ARITHMETIC To bitCast(From from) {
  static_assert(sizeof(To) == sizeof(From), "a bit cast keeps the size");
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

template <class T> LOOPLIFT_ARITHMETIC bool isNaN(T x) { return !(x <= T(0) || x > T(0)); }

/// fmax and fmin: a NaN loses, and of two zeros the second wins.
template <class T> LOOPLIFT_ARITHMETIC T maximum(T x, T y) { return x > y || isNaN(y) ? x : y; }
template <class T> LOOPLIFT_ARITHMETIC T minimum(T x, T y) { return x < y || isNaN(y) ? x : y; }

/// pow, where the user's compiler multiplies for an exponent of 2, and divides for one of -1.
template <class T> LOOPLIFT_ARITHMETIC T powFolded(T x, T exponent) {
  return exponent == 2 ? x * x : exponent == -1 ? 1 / x : pow(x, exponent);
}

/// pow, where it calls libm, whose result is nearer to x * x or 1 / x than to that of CUDA's pow.
template <class T> LOOPLIFT_ARITHMETIC T powCalled(T x, T exponent) {
#ifdef __CUDA_ARCH__
  return powFolded(x, exponent);
#else
  const volatile T unfolded = exponent;
  return pow(x, unfolded);
#endif
}

/// Whether it makes no difference which of the two the user's compiler chose.
template <class T> LOOPLIFT_ARITHMETIC bool foldsAlike(T x, T exponent) {
  return (exponent != 2 && exponent != -1) || isNaN(x) ||
         powFolded(x, exponent) == powCalled(x, exponent);
}

/// The two results of frexp.
template <class T> LOOPLIFT_ARITHMETIC T fractionOf(T x) {
  int exponent = 0;
  return frexp(x, &exponent);
}
template <class T> LOOPLIFT_ARITHMETIC int exponentOf(T x) {
  int exponent = 0;
  frexp(x, &exponent);
  return exponent;
}

#ifdef __CUDA_ARCH__
LOOPLIFT_ARITHMETIC int onesIn(unsigned long bits) { return __popcll(bits); }
LOOPLIFT_ARITHMETIC int leadingZerosIn(unsigned long bits) { return __clzll(bits); }
#else
LOOPLIFT_ARITHMETIC int onesIn(unsigned long bits) { return __builtin_popcountl(bits); }
LOOPLIFT_ARITHMETIC int leadingZerosIn(unsigned long bits) {
  return bits ? __builtin_clzl(bits) : 64;
}
#endif
LOOPLIFT_ARITHMETIC int trailingZerosIn(unsigned long bits) { return onesIn(~bits & (bits - 1)); }

namespace arithmetic {

template <class T> struct Complex {
  T real;
  T imaginary;
};

template <class T> LOOPLIFT_ARITHMETIC bool isInfinite(T x) { return fabs(x) == T(INFINITY); }
template <class T> LOOPLIFT_ARITHMETIC bool isFinite(T x) { return fabs(x) < T(INFINITY); }
template <class T> LOOPLIFT_ARITHMETIC bool isLost(Complex<T> z) {
  return isNaN(z.real) && isNaN(z.imaginary);
}
/// One part of an infinite number's direction.
template <class T> LOOPLIFT_ARITHMETIC T direction(T x) {
  return copysign(T(isInfinite(x) ? 1 : 0), x);
}
template <class T> LOOPLIFT_ARITHMETIC T zeroIfNan(T x) { return isNaN(x) ? copysign(T(0), x) : x; }

template <class T>
LOOPLIFT_RARE_ARITHMETIC Complex<T> recoverProduct(Complex<T> lost, T a, T b, T c, T d) {
  const bool left = isInfinite(a) || isInfinite(b);
  const bool right = isInfinite(c) || isInfinite(d);
  const bool overflowed =
      isInfinite(a * c) || isInfinite(b * d) || isInfinite(a * d) || isInfinite(b * c);
  if (!left && !right && !overflowed)
    return lost;
  a = left ? direction(a) : zeroIfNan(a);
  b = left ? direction(b) : zeroIfNan(b);
  c = right ? direction(c) : zeroIfNan(c);
  d = right ? direction(d) : zeroIfNan(d);
  return {T(INFINITY) * (a * c - b * d), T(INFINITY) * (a * d + b * c)};
}

template <class T> LOOPLIFT_ARITHMETIC Complex<T> product(T a, T b, T c, T d) {
  const Complex<T> plain{a * c - b * d, a * d + b * c};
  return isLost(plain) ? recoverProduct(plain, a, b, c, d) : plain;
}

template <class T>
LOOPLIFT_RARE_ARITHMETIC Complex<T> recoverQuotient(Complex<T> lost, T a, T b, T c, T d) {
  if (c == 0 && d == 0 && (!isNaN(a) || !isNaN(b)))
    return {copysign(T(INFINITY), c) * a, copysign(T(INFINITY), c) * b};
  if ((isInfinite(a) || isInfinite(b)) && isFinite(c) && isFinite(d)) {
    a = direction(a);
    b = direction(b);
    return {T(INFINITY) * (a * c + b * d), T(INFINITY) * (b * c - a * d)};
  }
  if ((isInfinite(c) || isInfinite(d)) && isFinite(a) && isFinite(b)) {
    c = direction(c);
    d = direction(d);
    return {T(0) * (a * c + b * d), T(0) * (b * c - a * d)};
  }
  return lost;
}

/// Single precision divides in double, where nothing overflows.
LOOPLIFT_ARITHMETIC Complex<float> quotient(float a, float b, float c, float d) {
  const double wideC = c;
  const double wideD = d;
  const double norm = wideC * wideC + wideD * wideD;
  const Complex<float> plain{static_cast<float>((a * wideC + b * wideD) / norm),
                             static_cast<float>((b * wideC - a * wideD) / norm)};
  return isLost(plain) ? recoverQuotient(plain, a, b, c, d) : plain;
}

/// The power of two that keeps Smith's method clear of overflow and underflow. `larger` is the
/// greater magnitude of the divisor's parts.
LOOPLIFT_ARITHMETIC double quotientScale(double a, double b, double larger) {
  const double moderate = DBL_MAX / 2 * DBL_EPSILON;
  if (larger >= DBL_MAX / 2)
    return 0.5;
  const bool tinyDividend =
      (fabs(a) < DBL_MIN && fabs(b) < moderate) || (fabs(b) < DBL_MIN && fabs(a) < moderate);
  return larger < DBL_EPSILON || (tinyDividend && larger < moderate) ? 1 / DBL_EPSILON : 1;
}

LOOPLIFT_ARITHMETIC Complex<double> quotient(double a, double b, double c, double d) {
  const bool steep = fabs(c) < fabs(d);
  const double scale = quotientScale(a, b, fabs(steep ? d : c));
  a *= scale;
  b *= scale;
  c *= scale;
  d *= scale;
  const double small = steep ? c : d;
  const double large = steep ? d : c;
  const double ratio = small / large;
  const double divisor = small * ratio + large;
  const bool normal = fabs(ratio) > DBL_MIN;
  const double aRatio = normal ? a * ratio : small * (a / large);
  const double bRatio = normal ? b * ratio : small * (b / large);
  const Complex<double> plain{(steep ? aRatio + b : bRatio + a) / divisor,
                              (steep ? bRatio - a : b - aRatio) / divisor};
  return isLost(plain) ? recoverQuotient(plain, a, b, c, d) : plain;
}

} // namespace arithmetic

/// (a + bi) * (c + di)
template <class T> LOOPLIFT_ARITHMETIC T complexProductReal(T a, T b, T c, T d) {
  return arithmetic::product(a, b, c, d).real;
}
template <class T> LOOPLIFT_ARITHMETIC T complexProductImaginary(T a, T b, T c, T d) {
  return arithmetic::product(a, b, c, d).imaginary;
}

/// (a + bi) / (c + di), with the bits that the libgcc of gcc 12 and later gives.
template <class T> LOOPLIFT_ARITHMETIC T complexQuotientReal(T a, T b, T c, T d) {
  return arithmetic::quotient(a, b, c, d).real;
}
template <class T> LOOPLIFT_ARITHMETIC T complexQuotientImaginary(T a, T b, T c, T d) {
  return arithmetic::quotient(a, b, c, d).imaginary;
}

} // namespace looplift
