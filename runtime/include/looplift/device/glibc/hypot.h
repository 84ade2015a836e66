// hypot. In double it is the plain root with one step of correction, after Borges.
#pragma once

#include "looplift/device/glibc/bits.h"

namespace looplift::glibc {
namespace detail {

/// For a >= b > 0, whose squares and their errors are normal.
LOOPLIFT_ARITHMETIC double correctedRoot(double a, double b) {
  const double root = sqrt(a * a + b * b);
  const bool isSteep = root <= 2 * b;
  const double past = root - (isSteep ? b : a);
  const double excess = isSteep ? a * (2 * past - a) + (past - 2 * (a - b)) * past
                                : 2 * past * (a - 2 * b) + ((4 * past - b) * b + past * past);
  return root - excess / (2 * root);
}

/// Where x or y is not finite. An infinity wins over a quiet NaN.
template <class T> LOOPLIFT_RARE_ARITHMETIC T edgeHypot(T x, T y) {
  const bool isInfinite = arithmetic::isInfinite(x) || arithmetic::isInfinite(y);
  return isInfinite && !isSignalling(x) && !isSignalling(y) ? INFINITY : NAN;
}

} // namespace detail

LOOPLIFT_ARITHMETIC double hypot(double x, double y) {
  if (!arithmetic::isFinite(x) || !arithmetic::isFinite(y))
    return detail::edgeHypot(x, y);
  const double larger = fabs(fabs(x) < fabs(y) ? y : x);
  const double smaller = fabs(fabs(x) < fabs(y) ? x : y);
  if (larger >= smaller * 0x1p54)
    return larger + smaller;
  const int shift = larger > 0x1p511 ? -600 : smaller < 0x1p-459 ? 600 : 0;
  const double scale = detail::scaled(1.0, shift);
  return detail::correctedRoot(larger * scale, smaller * scale) * detail::scaled(1.0, -shift);
}

LOOPLIFT_ARITHMETIC float hypot(float x, float y) {
  if (!arithmetic::isFinite(x) || !arithmetic::isFinite(y))
    return detail::edgeHypot(x, y);
  const double wideX = x;
  const double wideY = y;
  return static_cast<float>(sqrt(wideX * wideX + wideY * wideY));
}

} // namespace looplift::glibc
