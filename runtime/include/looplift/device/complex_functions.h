// The functions of <complex.h>, which CUDA lacks, with the C library's results where the schoolbook
// formulas fail:
//   clog(1 + 1e-9 i)         has the real part 5e-19, though the modulus rounds to 1
//   cexp(709.9 + 0.8 i)      is finite, though exp(709.9) is not
//   cpow(0, 3)               is 0, as are the other special cases of C's Annex G
// Each part is within a few ulps of the library's. cpow is cexp(w * clog(z)) in both, which
// magnifies their difference by the size of that product.
#pragma once

#include "looplift/device/arithmetic.h"

namespace looplift {
namespace arithmetic {

template <class T> struct Limits;
template <> struct Limits<float> {
  static constexpr float least = FLT_MIN;
  static constexpr float greatest = FLT_MAX;
  static constexpr float epsilon = FLT_EPSILON;
  /// The greatest whole number whose exponential is finite.
  static constexpr float exponent = 88;
};
template <> struct Limits<double> {
  static constexpr double least = DBL_MIN;
  static constexpr double greatest = DBL_MAX;
  static constexpr double epsilon = DBL_EPSILON;
  static constexpr double exponent = 709;
};

/// exp(x) * share * (a + bi) for an x above Limits::exponent.
template <class T> LOOPLIFT_RARE_ARITHMETIC Complex<T> grown(T x, T share, T a, T b) {
  const T limit = Limits<T>::exponent;
  const T step = exp(limit);
  a *= step * share;
  b *= step * share;
  x -= limit;
  if (x > limit) {
    a *= step;
    b *= step;
    x -= limit;
  }
  const T rest = x > limit ? T(Limits<T>::greatest) : exp(x);
  return {rest * a, rest * b};
}

template <class T> LOOPLIFT_ARITHMETIC Complex<T> exponential(T a, T b) {
  if (isInfinite(a) && !isFinite(b))
    return a > 0 ? Complex<T>{a, b - b} : Complex<T>{0, copysign(T(0), b)};
  if (a > Limits<T>::exponent)
    return grown(a, T(1), cos(b), sin(b));
  const T size = exp(a);
  return {size * cos(b), b == 0 ? b : size * sin(b)};
}

/// The rounded sum, and what the rounding lost.
template <class T> LOOPLIFT_ARITHMETIC T sumWithError(T a, T b, T &error) {
  const T sum = a + b;
  const T ofB = sum - a;
  error = (a - (sum - ofB)) + (b - ofB);
  return sum;
}

/// a * a + b * b - 1, whatever cancels.
template <class T> LOOPLIFT_ARITHMETIC T normLessOne(T a, T b) {
  const T aa = a * a;
  const T bb = b * b;
  T first = 0;
  T second = 0;
  T third = 0;
  const T high = sumWithError(sumWithError(aa, T(-1), first), bb, second);
  const T low = sumWithError(fma(a, a, -aa), fma(b, b, -bb), third);
  return ((high + first) + low) + (second + third);
}

/// A power of two by which a number with this larger part keeps its modulus finite and precise.
template <class T> LOOPLIFT_ARITHMETIC T safeScale(T larger) {
  const T epsilon = Limits<T>::epsilon;
  if (larger > Limits<T>::greatest / 4)
    return T(0.25);
  return larger < Limits<T>::least / epsilon ? 1 / (epsilon * epsilon) : T(1);
}

template <class T> LOOPLIFT_ARITHMETIC Complex<T> logarithm(T a, T b) {
  const T larger = maximum(fabs(a), fabs(b));
  const T smaller = fabs(a) < fabs(b) ? a : b;
  const T angle = atan2(b, a);
  if (larger >= T(0.5) && larger < 2 && !isNaN(angle))
    return {log1p(normLessOne(larger, smaller)) / 2, angle};
  const T scale = safeScale(larger);
  const T size = log(hypot(a * scale, b * scale));
  return {scale == 1 ? size : size - log(scale), angle};
}

template <class T> LOOPLIFT_ARITHMETIC Complex<T> power(T a, T b, T c, T d) {
  const Complex<T> z = logarithm(a, b);
  const Complex<T> exponent = product(c, d, z.real, z.imaginary);
  return exponential(exponent.real, exponent.imaginary);
}

template <class T> LOOPLIFT_ARITHMETIC Complex<T> root(T a, T b) {
  if (isInfinite(b))
    return {T(INFINITY), b};
  if (b == 0 && !isNaN(a))
    return a < 0 ? Complex<T>{0, copysign(sqrt(-a), b)} : Complex<T>{fabs(sqrt(a)), b};
  const T scale = safeScale(maximum(fabs(a), fabs(b)));
  const T scaled = sqrt((hypot(a * scale, b * scale) + fabs(a * scale)) / 2);
  const T larger = scale == 1 ? scaled : scaled / sqrt(scale);
  const T smaller = a == 0 ? larger : fabs(b) / (2 * larger);
  return a > 0 ? Complex<T>{larger, copysign(smaller, b)}
               : Complex<T>{smaller, copysign(larger, b)};
}

template <class T> LOOPLIFT_ARITHMETIC Complex<T> hyperbolicSine(T a, T b) {
  if (!isFinite(b) && (a == 0 || isInfinite(a)))
    return {a, b - b};
  if (fabs(a) > Limits<T>::exponent)
    return grown(fabs(a), T(0.5), copysign(T(1), a) * cos(b), sin(b));
  return {sinh(a) * cos(b), b == 0 ? b : cosh(a) * sin(b)};
}

template <class T> LOOPLIFT_ARITHMETIC Complex<T> hyperbolicCosine(T a, T b) {
  if (!isFinite(b) && (a == 0 || isInfinite(a)))
    return a == 0 ? Complex<T>{b - b, 0} : Complex<T>{fabs(a), b - b};
  if (fabs(a) > Limits<T>::exponent)
    return grown(fabs(a), T(0.5), cos(b), copysign(T(1), a) * sin(b));
  return {cosh(a) * cos(b), b == 0 && isNaN(a) ? b : sinh(a) * sin(b)};
}

} // namespace arithmetic

/// The C library's own, for launch code. A pair is passed and returned as a complex number is.
namespace libm {
using Double = arithmetic::Complex<double>;
using Float = arithmetic::Complex<float>;
Double ccosDouble(Double) __asm__("ccos");
Float ccosFloat(Float) __asm__("ccosf");
Double ccoshDouble(Double) __asm__("ccosh");
Float ccoshFloat(Float) __asm__("ccoshf");
Double cexpDouble(Double) __asm__("cexp");
Float cexpFloat(Float) __asm__("cexpf");
Double clogDouble(Double) __asm__("clog");
Float clogFloat(Float) __asm__("clogf");
Double csinDouble(Double) __asm__("csin");
Float csinFloat(Float) __asm__("csinf");
Double csinhDouble(Double) __asm__("csinh");
Float csinhFloat(Float) __asm__("csinhf");
Double csqrtDouble(Double) __asm__("csqrt");
Float csqrtFloat(Float) __asm__("csqrtf");
Double cpowDouble(Double, Double) __asm__("cpow");
Float cpowFloat(Float, Float) __asm__("cpowf");
} // namespace libm

template <class T> LOOPLIFT_ARITHMETIC T cexpReal(T a, T b) {
  return arithmetic::exponential(a, b).real;
}
template <class T> LOOPLIFT_ARITHMETIC T cexpImaginary(T a, T b) {
  return arithmetic::exponential(a, b).imaginary;
}

template <class T> LOOPLIFT_ARITHMETIC T clogReal(T a, T b) {
  return arithmetic::logarithm(a, b).real;
}
template <class T> LOOPLIFT_ARITHMETIC T clogImaginary(T a, T b) {
  return arithmetic::logarithm(a, b).imaginary;
}

template <class T> LOOPLIFT_ARITHMETIC T csqrtReal(T a, T b) { return arithmetic::root(a, b).real; }
template <class T> LOOPLIFT_ARITHMETIC T csqrtImaginary(T a, T b) {
  return arithmetic::root(a, b).imaginary;
}

template <class T> LOOPLIFT_ARITHMETIC T csinhReal(T a, T b) {
  return arithmetic::hyperbolicSine(a, b).real;
}
template <class T> LOOPLIFT_ARITHMETIC T csinhImaginary(T a, T b) {
  return arithmetic::hyperbolicSine(a, b).imaginary;
}

template <class T> LOOPLIFT_ARITHMETIC T ccoshReal(T a, T b) {
  return arithmetic::hyperbolicCosine(a, b).real;
}
template <class T> LOOPLIFT_ARITHMETIC T ccoshImaginary(T a, T b) {
  return arithmetic::hyperbolicCosine(a, b).imaginary;
}

template <class T> LOOPLIFT_ARITHMETIC T csinReal(T a, T b) {
  return arithmetic::hyperbolicSine(b, a).imaginary;
}
template <class T> LOOPLIFT_ARITHMETIC T csinImaginary(T a, T b) {
  return arithmetic::hyperbolicSine(b, a).real;
}

template <class T> LOOPLIFT_ARITHMETIC T ccosReal(T a, T b) {
  return arithmetic::hyperbolicCosine(-b, a).real;
}
template <class T> LOOPLIFT_ARITHMETIC T ccosImaginary(T a, T b) {
  return arithmetic::hyperbolicCosine(-b, a).imaginary;
}

/// (a + bi) to the power of (c + di)
template <class T> LOOPLIFT_ARITHMETIC T cpowReal(T a, T b, T c, T d) {
  return arithmetic::power(a, b, c, d).real;
}
template <class T> LOOPLIFT_ARITHMETIC T cpowImaginary(T a, T b, T c, T d) {
  return arithmetic::power(a, b, c, d).imaginary;
}

} // namespace looplift
