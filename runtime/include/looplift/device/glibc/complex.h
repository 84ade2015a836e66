// The functions of <complex.h> that glibc builds from exp, sincos, sinh, cosh and hypot.
//   cexp(709.9 + 0.8 i)      is finite, though exp(709.9) is not
// `Libm` supplies those five, so that --fp=fast can have the same formulas with CUDA's.
#pragma once

#include "looplift/device/glibc/hyperbolic.h"
#include "looplift/device/glibc/hypot.h"
#include "looplift/device/glibc/sincos.h"

namespace looplift::glibc {

using arithmetic::Complex;

namespace detail {

struct Functions {
  template <class T> static LOOPLIFT_ARITHMETIC T exp(T x) { return glibc::exp(x); }
  template <class T> static LOOPLIFT_ARITHMETIC T sinh(T x) { return glibc::sinh(x); }
  template <class T> static LOOPLIFT_ARITHMETIC T cosh(T x) { return glibc::cosh(x); }
  template <class T> static LOOPLIFT_ARITHMETIC T hypot(T x, T y) { return glibc::hypot(x, y); }
  template <class T> static LOOPLIFT_ARITHMETIC SineAndCosine<T> sincos(T x) {
    return glibc::sincos(x);
  }
};

template <class T> struct Range;
template <> struct Range<float> {
  static constexpr float least = FLT_MIN;
  static constexpr float greatest = FLT_MAX;
  /// The greatest whole number whose exponential is finite.
  static constexpr float exponent = 88;
  /// Its square makes any subnormal number normal.
  static constexpr float lift = 0x1p12F;
};
template <> struct Range<double> {
  static constexpr double least = DBL_MIN;
  static constexpr double greatest = DBL_MAX;
  static constexpr double exponent = 709;
  static constexpr double lift = 0x1p27;
};

/// exp(x) * share * (a + bi) for an x above Range::exponent.
template <class Libm, class T> LOOPLIFT_RARE_ARITHMETIC Complex<T> grown(T x, T share, T a, T b) {
  const T limit = Range<T>::exponent;
  const T step = Libm::exp(limit);
  if (x == INFINITY)
    return {x * a, b == 0 ? b : x * b};
  a *= step * share;
  b *= step * share;
  x -= limit;
  if (x > limit) {
    a *= step;
    b *= step;
    x -= limit;
  }
  const T rest = x > limit ? T(Range<T>::greatest) : Libm::exp(x);
  return {rest * a, rest * b};
}

/// The root of a finite number, neither part of which is 0.
template <class Libm, class T> LOOPLIFT_ARITHMETIC Complex<T> generalRoot(T a, T b) {
  using R = Range<T>;
  const T size = maximum(fabs(a), fabs(b));
  const T unit = size > R::greatest / 4 ? 2 : size < 2 * R::least ? 1 / R::lift : 1;
  const T scale = size > R::greatest / 4 ? T(0.25) : size < 2 * R::least ? R::lift * R::lift : 1;
  a = scale < 1 && fabs(a) < 4 * R::least ? 0 : a * scale;
  const T height = fabs(b) * scale;
  const T root = sqrt((Libm::hypot(a, height) + fabs(a)) / 2);
  const T larger = root * unit;
  const T smaller = height / root * (unit / 2);
  return a > 0 ? Complex<T>{larger, copysign(smaller, b)}
               : Complex<T>{smaller, copysign(larger, b)};
}

} // namespace detail

template <class Libm = detail::Functions, class T> LOOPLIFT_ARITHMETIC Complex<T> cexp(T a, T b) {
  if (arithmetic::isInfinite(a) && !arithmetic::isFinite(b))
    return a > 0 ? Complex<T>{a, NAN} : Complex<T>{0, copysign(T(0), b)};
  const SineAndCosine<T> turn = Libm::sincos(b);
  if (a > detail::Range<T>::exponent)
    return detail::grown<Libm>(a, T(1), turn.cosine, turn.sine);
  const T size = Libm::exp(a);
  return {size * turn.cosine, b == 0 ? b : size * turn.sine};
}

template <class Libm = detail::Functions, class T> LOOPLIFT_ARITHMETIC Complex<T> csinh(T a, T b) {
  if (!arithmetic::isFinite(b) && (a == 0 || arithmetic::isInfinite(a)))
    return {a == 0 ? a : INFINITY, NAN};
  const SineAndCosine<T> turn = Libm::sincos(b);
  if (fabs(a) > detail::Range<T>::exponent)
    return detail::grown<Libm>(fabs(a), T(0.5), copysign(T(1), a) * turn.cosine, turn.sine);
  return {Libm::sinh(a) * turn.cosine, b == 0 ? b : Libm::cosh(a) * turn.sine};
}

template <class Libm = detail::Functions, class T> LOOPLIFT_ARITHMETIC Complex<T> ccosh(T a, T b) {
  if (!arithmetic::isFinite(b) && (a == 0 || arithmetic::isInfinite(a)))
    return a == 0 ? Complex<T>{NAN, 0} : Complex<T>{INFINITY, NAN};
  const SineAndCosine<T> turn = Libm::sincos(b);
  if (fabs(a) > detail::Range<T>::exponent)
    return detail::grown<Libm>(fabs(a), T(0.5), turn.cosine, copysign(T(1), a) * turn.sine);
  return {Libm::cosh(a) * turn.cosine, b == 0 && isNaN(a) ? b : Libm::sinh(a) * turn.sine};
}

template <class Libm = detail::Functions, class T> LOOPLIFT_ARITHMETIC Complex<T> csin(T a, T b) {
  const Complex<T> turned = csinh<Libm>(b, a);
  return {turned.imaginary, turned.real};
}

template <class Libm = detail::Functions, class T> LOOPLIFT_ARITHMETIC Complex<T> ccos(T a, T b) {
  return ccosh<Libm>(-b, a);
}

template <class Libm = detail::Functions, class T> LOOPLIFT_ARITHMETIC Complex<T> csqrt(T a, T b) {
  if (arithmetic::isInfinite(b))
    return {INFINITY, b};
  if (isNaN(a))
    return {a, a};
  if (b == 0 || arithmetic::isInfinite(a)) {
    const T root = sqrt(fabs(a));
    return a < 0 ? Complex<T>{fabs(b * 0), copysign(root, b)} : Complex<T>{root, b * 0};
  }
  if (a == 0) {
    const T root = fabs(b) < 1 ? sqrt(2 * fabs(b)) / 2 : sqrt(fabs(b) / 2);
    return {root, copysign(root, b)};
  }
  return detail::generalRoot<Libm>(a, b);
}

} // namespace looplift::glibc
