// cbrt: a polynomial's guess for the fraction, one step of Halley's method, and a third of the
// exponent.
#pragma once

#include "looplift/device/glibc/bits.h"

namespace looplift::glibc {
namespace detail {

LOOPLIFT_ARITHMETIC double guessCubeRoot(double x) {
  const double high =
      (1.83469277483613086 - (0.784932344976639262 - 0.145263899385486377 * x) * x) * x;
  const double low = (2.11499494167371287 - (2.44693122563534430 - high) * x) * x;
  return 0.354895765043919860 + (1.50819193781584896 - low) * x;
}

LOOPLIFT_ARITHMETIC float guessCubeRoot(float x) {
  return static_cast<float>(0.492659620528969547 +
                            (0.697570460207922770 - 0.191502161678719066 * x) * x);
}

/// Of 2^n, for n from -2 to 2.
LOOPLIFT_ARITHMETIC double cubeRootOfPower(int n) {
  constexpr double ofTwo = 1.2599210498948731648;
  constexpr double ofFour = 1.5874010519681994748;
  if (n < 0)
    return n == -1 ? 1 / ofTwo : 1 / ofFour;
  return n == 0 ? 1 : n == 1 ? ofTwo : ofFour;
}

template <class T> LOOPLIFT_ARITHMETIC T cubeRoot(T x) {
  if (x == 0 || !arithmetic::isFinite(x))
    return x + x;
  int exponent = 0;
  const auto fraction = static_cast<T>(frexp(static_cast<double>(fabs(x)), &exponent));
  const T guess = guessCubeRoot(fraction);
  const T cube = guess * guess * guess;
  const auto root = static_cast<T>(guess * (cube + 2.0 * fraction) / (2.0 * cube + fraction) *
                                   cubeRootOfPower(exponent % 3));
  return negatedBy(highWord(x), scaled(root, exponent / 3));
}

} // namespace detail

LOOPLIFT_ARITHMETIC double cbrt(double x) { return detail::cubeRoot(x); }
LOOPLIFT_ARITHMETIC float cbrt(float x) { return detail::cubeRoot(x); }

} // namespace looplift::glibc
