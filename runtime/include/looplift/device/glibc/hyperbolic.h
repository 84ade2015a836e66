// expm1, and sinh, cosh and tanh, which are formulas in it and exp. With x = k log(2) + r, a
// rational function gives exp(r) - 1, and k decides in which order the 1 is taken from the result.
#pragma once

#include "looplift/device/glibc/exp.h"

namespace looplift::glibc {
namespace detail {

/// What differs between the precisions. Only double's expm1 is built with fused operations.
template <class T> struct Hyperbolic;

template <> struct Hyperbolic<double> {
  static constexpr double perLn2 = 0x1.71547652b82fep0;
  static constexpr double ln2High = 0x1.62e42feep-1;
  static constexpr double ln2Low = 0x1.a39ef35793c76p-33;
  /// From where expm1's k is not 0, from where it is computed, and from which 2^-k is added last.
  static constexpr double firstStep = 0x1.62e43p-2;
  static constexpr double secondStep = 0x1.0a2b2p0;
  static constexpr int manySteps = 20;
  /// Below it, cosh uses expm1.
  static constexpr double halfLn2 = 0x1.62e43p-2;
  /// Below these, expm1 and sinh give their argument.
  static constexpr double tiny = 0x1p-54;
  static constexpr double sinhTiny = 0x1p-28;
  /// The last argument with a finite exponential, and from where sinh and cosh avoid that.
  static constexpr double greatest = 0x1.62e42fefa39efp9;
  static constexpr double nearGreatest = 0x1.62e42p9;

  static LOOPLIFT_ARITHMETIC double multiplyAdd(double a, double b, double c) {
    return fma(a, b, c);
  }
  /// 6/r (coth(r/2) - 2/r), in terms of s = r^2 / 2.
  static LOOPLIFT_ARITHMETIC double series(double s) {
    const double s2 = s * s;
    return fma(s2 * s2, horner(s, 0x1.0cfca86e65239p-18, -0x1.afdb76e09c32dp-23),
               horner(s2, horner(s, 1, -0x1.11111111110f4p-5),
                      horner(s, 0x1.a01a019fe5585p-10, -0x1.4ce199eaadbb7p-14)));
  }
};

template <> struct Hyperbolic<float> {
  static constexpr float perLn2 = 0x1.715476p0F;
  static constexpr float ln2High = 0x1.62e3p-1F;
  static constexpr float ln2Low = 0x1.2fefa2p-17F;
  static constexpr float firstStep = 0x1.62e432p-2F;
  static constexpr float secondStep = 0x1.0a2b24p0F;
  static constexpr int manySteps = 23;
  static constexpr float halfLn2 = 0x1.62e43p-2F;
  static constexpr float tiny = 0x1p-25F;
  static constexpr float sinhTiny = 0x1p-28F;
  static constexpr float greatest = 0x1.62e42ep6F;
  static constexpr float nearGreatest = 0x1.62e3p6F;

  static LOOPLIFT_ARITHMETIC float multiplyAdd(float a, float b, float c) { return a * b + c; }
  static LOOPLIFT_ARITHMETIC float series(float s) {
    const float last = 0x1.0cfca8p-18F + s * -0x1.afdb76p-23F;
    return 1 + s * (-0x1.111112p-5F + s * (0x1.a01a02p-10F + s * (-0x1.4ce19ap-14F + s * last)));
  }
};

/// 2^k * (1 + r - shortfall) - 1
template <class T> LOOPLIFT_ARITHMETIC T lessOne(int k, T r, T shortfall) {
  if (k == -1)
    return T(0.5) * (r - shortfall) - T(0.5);
  if (k == 1)
    return r < T(-0.25) ? -2 * (shortfall - (r + T(0.5))) : 1 + 2 * (r - shortfall);
  if (k < 0 || k > 56)
    return scaled(1 - (shortfall - r), k) - 1;
  const T one = scaled(T(1), -k);
  return scaled(
      k < Hyperbolic<T>::manySteps ? (1 - one) - (shortfall - r) : (r - (shortfall + one)) + 1, k);
}

/// For x from -40 to Hyperbolic::greatest.
template <class T> LOOPLIFT_ARITHMETIC T moderateExpm1(T x) {
  using H = Hyperbolic<T>;
  if (fabs(x) < H::tiny)
    return x;
  const T steps = fabs(x) < H::firstStep    ? 0
                  : fabs(x) < H::secondStep ? copysign(T(1), x)
                                            : trunc(x * H::perLn2 + copysign(T(0.5), x));
  const T head = H::multiplyAdd(-steps, H::ln2High, x);
  const T tail = steps * H::ln2Low;
  const T r = head - tail;
  const T half = r / 2;
  const T s = r * half;
  const T series = H::series(s);
  const T t = H::multiplyAdd(-half, series, 3);
  const T e = s * ((series - t) / H::multiplyAdd(-r, t, 6));
  if (steps == 0)
    return r - H::multiplyAdd(r, e, -s);
  const T lost = (head - r) - tail;
  return lessOne(static_cast<int>(steps), r, H::multiplyAdd(r, e - lost, -lost) - s);
}

/// From where exp(-x) no longer shows beside exp(x).
constexpr int oneSided = 22;

/// exp(x) / 2, for a NaN or x >= oneSided.
template <class T> LOOPLIFT_RARE_ARITHMETIC T halfExp(T x) {
  if (x < Hyperbolic<T>::nearGreatest)
    return exp(x) / 2;
  const T root = exp(x / 2);
  return root / 2 * root;
}

} // namespace detail

template <class T> LOOPLIFT_ARITHMETIC T expm1(T x) {
  if (!(x <= detail::Hyperbolic<T>::greatest))
    return x * INFINITY;
  return x < -40 ? -1 : detail::moderateExpm1(x);
}

template <class T> LOOPLIFT_ARITHMETIC T sinh(T x) {
  const T size = fabs(x);
  if (size < detail::Hyperbolic<T>::sinhTiny)
    return x;
  if (!(size < detail::oneSided))
    return copysign(detail::halfExp(size), x);
  const T t = detail::moderateExpm1(size);
  const T quotient = (size < 1 ? t * t : t) / (t + 1);
  return copysign((size < 1 ? 2 * t - quotient : t + quotient) / 2, x);
}

template <class T> LOOPLIFT_ARITHMETIC T cosh(T x) {
  const T size = fabs(x);
  if (!(size < detail::oneSided))
    return detail::halfExp(size);
  if (size < detail::Hyperbolic<T>::halfLn2) {
    const T t = detail::moderateExpm1(size);
    return 1 + t * t / (2 * (1 + t));
  }
  const T grown = exp(size);
  return grown / 2 + T(0.5) / grown;
}

template <class T> LOOPLIFT_ARITHMETIC T tanh(T x) {
  const T size = fabs(x);
  if (!(size < detail::oneSided))
    return isNaN(x) ? x : copysign(T(1), x);
  const T t = detail::moderateExpm1(size < 1 ? -2 * size : 2 * size);
  const T quotient = (size < 1 ? -t : 2) / (t + 2);
  return copysign(size < 1 ? quotient : 1 - quotient, x);
}

} // namespace looplift::glibc
