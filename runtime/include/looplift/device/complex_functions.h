// The functions of <complex.h>, which CUDA lacks, from its real ones. They have the C library's
// results where the schoolbook formulas fail:
//   clog(1 + 1e-9 i)         has the real part 5e-19, though the modulus rounds to 1
//   cexp(709.9 + 0.8 i)      is finite, though exp(709.9) is not
//   cpow(0, 3)               is 0, as are the other special cases of C's Annex G
// Each part is within a few ulps of the library's. cpow is cexp(w * clog(z)) in both, which
// magnifies their difference by the size of that product.
#pragma once

#include "looplift/device/glibc/complex.h"

namespace looplift {
namespace native {

using arithmetic::Complex;

struct Functions {
  template <class T> static LOOPLIFT_ARITHMETIC T exp(T x) { return ::exp(x); }
  template <class T> static LOOPLIFT_ARITHMETIC T sinh(T x) { return ::sinh(x); }
  template <class T> static LOOPLIFT_ARITHMETIC T cosh(T x) { return ::cosh(x); }
  template <class T> static LOOPLIFT_ARITHMETIC T hypot(T x, T y) { return ::hypot(x, y); }
  template <class T> static LOOPLIFT_ARITHMETIC glibc::SineAndCosine<T> sincos(T x) {
    return {::sin(x), ::cos(x)};
  }
};

template <class T> LOOPLIFT_ARITHMETIC Complex<T> cexp(T a, T b) {
  return glibc::cexp<Functions>(a, b);
}
template <class T> LOOPLIFT_ARITHMETIC Complex<T> csqrt(T a, T b) {
  return glibc::csqrt<Functions>(a, b);
}
template <class T> LOOPLIFT_ARITHMETIC Complex<T> csin(T a, T b) {
  return glibc::csin<Functions>(a, b);
}
template <class T> LOOPLIFT_ARITHMETIC Complex<T> ccos(T a, T b) {
  return glibc::ccos<Functions>(a, b);
}
template <class T> LOOPLIFT_ARITHMETIC Complex<T> csinh(T a, T b) {
  return glibc::csinh<Functions>(a, b);
}
template <class T> LOOPLIFT_ARITHMETIC Complex<T> ccosh(T a, T b) {
  return glibc::ccosh<Functions>(a, b);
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
  using Range = glibc::detail::Range<T>;
  const T epsilon = sizeof(T) == 4 ? FLT_EPSILON : DBL_EPSILON;
  if (larger > Range::greatest / 4)
    return T(0.25);
  return larger < Range::least / epsilon ? 1 / (epsilon * epsilon) : T(1);
}

template <class T> LOOPLIFT_ARITHMETIC Complex<T> clog(T a, T b) {
  const T larger = maximum(fabs(a), fabs(b));
  const T smaller = fabs(a) < fabs(b) ? a : b;
  const T angle = atan2(b, a);
  if (larger >= T(0.5) && larger < 2 && !isNaN(angle))
    return {log1p(normLessOne(larger, smaller)) / 2, angle};
  const T scale = safeScale(larger);
  const T size = log(hypot(a * scale, b * scale));
  return {scale == 1 ? size : size - log(scale), angle};
}

/// (a + bi) to the power of (c + di)
template <class T> LOOPLIFT_ARITHMETIC Complex<T> cpow(T a, T b, T c, T d) {
  const Complex<T> z = clog(a, b);
  const Complex<T> exponent = arithmetic::product(c, d, z.real, z.imaginary);
  return cexp(exponent.real, exponent.imaginary);
}

} // namespace native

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

} // namespace looplift
