// exp and exp2. The result is 2^(k/N) * (1 + excess): a table gives the power, and a polynomial
// gives the excess from what k leaves of the argument. N is 128 for double and 32 for float.
#pragma once

#include "looplift/device/glibc/exp_tables.h"

namespace looplift::glibc {
namespace detail {

/// 2^(k/128) * (1 + excess)
struct Exponential {
  int k;
  double power; ///< 2^(k/128) without its exponent.
  double excess;

  /// The power, multiplied by 2^shift.
  LOOPLIFT_ARITHMETIC double scale(int shift = 0) const { return scaled(power, (k >> 7) + shift); }
};

/// Whether exp(x) and exp2(x) are far from overflow and underflow: |x| < 512.
LOOPLIFT_ARITHMETIC bool isModerate(double x) { return magnitudeWord(x) < 0x40800000; }

/// exp(x + tail). The default adds nothing, not even to a zero's sign, and so costs nothing.
LOOPLIFT_ARITHMETIC Exponential naturalExponential(double x, double tail = -0.0) {
  const double counted = fma(x, 0x1.71547652b82fep7, rounder);
  const double steps = counted - rounder;
  const double r = fma(steps, -0x1.cf79abc9e3b3ap-47, fma(steps, -0x1.62e42fefap-8, x)) + tail;
  const int k = lowWord(counted);
  const Power power = powerOfTwo(k & 127);
  const double r2 = r * r;
  const double toCubic =
      fma(r2, horner(r, 0x1.ffffffffffdbdp-2, 0x1.555555555543cp-3), r + power.error);
  return {k, power.nearest,
          fma(r2 * r2, horner(r, 0x1.55555cf172b91p-5, 0x1.1111167a4d017p-7), toCubic)};
}

/// exp2(x), which glibc builds without fused operations.
LOOPLIFT_ARITHMETIC Exponential binaryExponential(double x) {
  const double counted = x + rounder / 128;
  const double r = x - (counted - rounder / 128);
  const int k = lowWord(counted);
  const Power power = powerOfTwo(k & 127);
  const double r2 = r * r;
  const double linear = power.error + r * 0x1.62e42fefa39efp-1;
  const double toCubic = linear + r2 * (0x1.ebfbdff82c424p-3 + r * 0x1.c6b08d70cf4b5p-5);
  return {k, power.nearest, toCubic + r2 * r2 * (0x1.3b2abd24650ccp-7 + r * 0x1.5d7e09b4e3a84p-10)};
}

LOOPLIFT_ARITHMETIC double fusedValue(Exponential e, int shift = 0) {
  return fma(e.scale(shift), e.excess, e.scale(shift));
}
LOOPLIFT_ARITHMETIC double unfusedValue(Exponential e, int shift = 0) {
  return e.scale(shift) + e.scale(shift) * e.excess;
}

/// The value where it may be subnormal. Then a sum with 1 rounds it at its last place, and only
/// once.
LOOPLIFT_ARITHMETIC double tinyValue(Exponential e) {
  const double scale = e.scale(1022);
  const Sum value = exactSum(scale, scale * e.excess);
  if (value.high >= 1)
    return value.high * 0x1p-1022;
  const Sum withOne = exactSum(1, value.high);
  return ((withOne.high + (withOne.low + value.low)) - 1) * 0x1p-1022;
}

/// The exponential of a NaN, or of a number whose exponential surely overflows or vanishes.
LOOPLIFT_ARITHMETIC double saturated(double x) { return x < 0 ? 0 : x * INFINITY; }

inline LOOPLIFT_RARE_ARITHMETIC double extremeExp(double x, double tail) {
  if (!(fabs(x) < 1024))
    return saturated(x);
  const Exponential e = naturalExponential(x, tail);
  return x < 0 ? tinyValue(e) : fusedValue(e, -1009) * 0x1p1009;
}

inline LOOPLIFT_RARE_ARITHMETIC double extremeExp2(double x) {
  if (isNaN(x) || x <= -1075 || x >= 1024)
    return saturated(x);
  const Exponential e = binaryExponential(x);
  return x < 0 ? tinyValue(e) : unfusedValue(e, -1) * 2;
}

/// 2^(k/32) * factor, where k is the low word of `counted`.
LOOPLIFT_ARITHMETIC float coarseValue(double counted, double factor) {
  const int k = lowWord(counted);
  return static_cast<float>(factor * scaled(coarsePowerOfTwo(k & 31), k >> 5));
}

/// Of 2^r, for |r| <= 1/64.
constexpr double coarseC1 = 0x1.62e42ff0c52d6p-1;
constexpr double coarseC2 = 0x1.ebfce50fac4f3p-3;
constexpr double coarseC3 = 0x1.c6af84b912394p-5;

LOOPLIFT_ARITHMETIC float coarseExp2(double x) {
  const double counted = x + rounder / 32;
  const double r = x - (counted - rounder / 32);
  return coarseValue(counted, fma(r * r, horner(r, coarseC2, coarseC3), horner(r, 1, coarseC1)));
}

/// Within what a double's exponential can follow, and beyond what a float's can. So the conversion
/// of the result overflows and underflows, and no branch is needed. A NaN stays.
template <class T> LOOPLIFT_ARITHMETIC T clamped(T x) {
  return fabs(x) > 256 ? copysign(T(256), x) : x;
}

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
LOOPLIFT_ARITHMETIC float clamped(float x) {
  asm("min.NaN.xorsign.abs.f32 %0, %0, %1;" : "+f"(x) : "f"(256.0F));
  return x;
}
#endif

} // namespace detail

LOOPLIFT_ARITHMETIC double exp(double x) {
  using namespace detail;
  return isModerate(x) ? fusedValue(naturalExponential(x)) : extremeExp(x, 0);
}

LOOPLIFT_ARITHMETIC double exp2(double x) {
  using namespace detail;
  return isModerate(x) ? unfusedValue(binaryExponential(x)) : extremeExp2(x);
}

LOOPLIFT_ARITHMETIC float exp(float x) {
  using namespace detail;
  constexpr double stepsPerUnit = 0x1.71547652b82fep5;
  const double wide = clamped(x);
  const double counted = fma(wide, stepsPerUnit, rounder);
  const double r = fma(wide, stepsPerUnit, rounder - counted);
  // glibc takes one step more, which changes no result: see `samples/bench/libm.cu --every-float`.
  return coarseValue(counted,
                     horner(r, 1, coarseC1 * 0x1p-5, coarseC2 * 0x1p-10, coarseC3 * 0x1p-15));
}

LOOPLIFT_ARITHMETIC float exp2(float x) { return detail::coarseExp2(detail::clamped(x)); }

} // namespace looplift::glibc
