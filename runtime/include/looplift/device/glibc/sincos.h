// sin and cos. An argument is reduced to a number of quarter turns and a small angle, whose sine or
// cosine is the result.
//
// gcc makes one call of sincos for a sine and a cosine of one value. Its results are those of the
// two functions, but for the sine of the doubles +-(M_PI_2 + 27.0 / 256), which is an ulp away.
#pragma once

#include "looplift/device/glibc/sincos_tables.h"

namespace looplift::glibc {
namespace detail {

constexpr double twoOverPi = 0x1.45f306dc9c883p-1;
constexpr double halfPi = 0x1.921fb54442d18p0;
constexpr double halfPiRest = 0x1.1a62633145c07p-54;

/// quarters * pi/2 + high + low. Only the last two bits of the quarters count.
struct Angle {
  unsigned quarters;
  double high;
  double low;
};

/// For x up to about 10^8, with pi/2 in four parts.
LOOPLIFT_ARITHMETIC Angle moderateAngle(double x) {
  constexpr double third = 0x1.cb3b398p-55;
  constexpr double fourth = 0x1.d747f23e32ed7p-83;
  const double counted = fma(x, twoOverPi, rounder);
  const double n = counted - rounder;
  const double afterTwo = fma(n, 0x1.dde973cp-27, fma(n, -0x1.921fb58p0, x));
  const double afterThree = fma(n, third, afterTwo);
  const double afterFour = fma(n, fourth, afterThree);
  return {lowWord(counted), afterFour,
          fma(n, third, afterTwo - afterThree) + fma(n, fourth, afterThree - afterFour)};
}

LOOPLIFT_ARITHMETIC double nearestInteger(double x) { return (x + rounder) - rounder; }

/// Two numbers of 26 bits.
LOOPLIFT_ARITHMETIC Sum halvesOf(double x) {
  const double spread = x * (0x1p27 + 1);
  const double high = spread - (spread - x);
  return {high, x - high};
}

/// A number of quarter turns: whole, modulo 4, and a fraction.
struct Quarters {
  double whole;
  Sum fraction;
};

/// x * 2^600 * 2/pi, for an x of 26 bits. The digits of 2/pi that give whole turns are skipped.
LOOPLIFT_ARITHMETIC Quarters quartersIn(double x) {
  constexpr int count = 6;
  const int exponent = magnitudeWord(x) >> 20;
  const int first = exponent > 450 ? (exponent - 450) / 24 : 0;
  double terms[count];
  double whole = 0;
  double weight = scaled(0x1p576, -24 * first);
  for (int i = 0; i < count; ++i, weight *= 0x1p-24) {
    const double term = x * digitOfTwoOverPi(first + i) * weight;
    const double integer = i < 3 ? nearestInteger(term) : 0;
    whole += integer;
    terms[i] = term - integer;
  }
  double total = 0;
  for (int i = count - 1; i >= 0; --i)
    total += terms[i];
  double error = -total;
  for (const double term : terms)
    error += term;
  whole += nearestInteger(total);
  return {whole - 4 * nearestInteger(whole / 4), exactSum(total - nearestInteger(total), error)};
}

/// For any larger x. What is not finite gives NaNs.
inline LOOPLIFT_RARE_ARITHMETIC Angle hugeAngle(double x) {
  if (!arithmetic::isFinite(x))
    return {0, NAN, NAN};
  const Sum halves = halvesOf(x * 0x1p-600);
  const Quarters a = quartersIn(halves.high);
  const Quarters b = quartersIn(halves.low);
  const Sum both = fabs(a.fraction.high) > fabs(b.fraction.high)
                       ? exactSum(a.fraction.high, b.fraction.high)
                       : exactSum(b.fraction.high, a.fraction.high);
  const double carry = fabs(both.high) > 0.5 ? copysign(1.0, both.high) : 0;
  const double lead = both.high - carry;
  const double high = lead + (both.low + a.fraction.low + b.fraction.low);
  const double low = ((lead - high) + both.low) + (a.fraction.low + b.fraction.low);

  // The fraction times pi/2, by Dekker's product.
  constexpr Sum factor{0x1.921fb58p0, -0x1.dde974p-27};
  const Sum parts = halvesOf(high);
  const double product = high * halfPi;
  const double error =
      (parts.high * factor.high - product + parts.high * factor.low + parts.low * factor.high) +
      (parts.low * factor.low + high * halfPiRest + low * halfPi);
  const Sum angle = exactSum(product, error);
  return {static_cast<unsigned>(static_cast<int>(a.whole + b.whole + carry)), angle.high,
          angle.low};
}

/// Near pi/2, sin leaves the angle's two parts as they come, and cos and sincos add them up.
LOOPLIFT_ARITHMETIC Angle angleOf(double magnitude, bool addsUp = true) {
  const unsigned word = highWord(magnitude);
  if (word < 0x3feb6000)
    return {0, magnitude, 0};
  if (word < 0x400368fd) {
    const double lead = magnitude - halfPi;
    const Sum past = addsUp ? exactSum(lead, -halfPiRest) : Sum{lead, -halfPiRest};
    return {1, past.high, past.low};
  }
  return word < 0x419921fb ? moderateAngle(magnitude) : hugeAngle(magnitude);
}

/// sin(x + dx), for 0 <= x < 0.126.
LOOPLIFT_ARITHMETIC double smallSine(double x, double dx) {
  const double x2 = x * x;
  const double ofCube =
      horner(x2, -0x1.5555555555555p-3, 0x1.1111111110ecep-7, -0x1.a01a019db08b8p-13,
             0x1.71de27b9a7ed9p-19, -0x1.addffc2fcdf59p-26);
  return x + fma(x2, fma(ofCube, x, -0.5 * dx), dx);
}

/// sin(x + dx) or cos(x + dx), for 0 <= x < 0.86, from the nearest point p of the table:
///   f(p + h) = f(p) - f(p) (1 - cos h) + f'(p) sin h
/// The threads of a warp take one path for both.
LOOPLIFT_ARITHMETIC double tabulated(bool isCosine, double x, double dx) {
  const double counted = x + rounder / 128;
  const unsigned point = 2 * lowWord(counted);
  const Sum value = sineOrCosine(point + isCosine);
  const Sum slope = sineOrCosine(point + !isCosine);
  // A cosine adds dx to the step at once, and a sine to its series.
  const double step = x - (counted - rounder / 128);
  const double h = isCosine ? step + dx : step;
  const double h2 = h * h;
  const double series =
      fma(h * h2, horner(h2, -0x1.5555555555515p-3, 0x1.11110e829872fp-7), isCosine ? h : dx);
  const double rise = isCosine ? -series : h + series;
  const double versine =
      fma(h, isCosine ? 0 : dx, h2 * horner(h2, 0.5, -0x1.5555555555535p-5, 0x1.6c16bedd9e239p-10));
  return value.high +
         fma(rise, slope.high, fma(-versine, value.high, fma(rise, slope.low, value.low)));
}

/// sin(angle + quarters * pi/2)
LOOPLIFT_ARITHMETIC double turnedSine(Angle angle, unsigned quarters) {
  quarters += angle.quarters;
  const bool isCosine = quarters & 1;
  const double x = fabs(angle.high);
  const double dx = negatedBy(highWord(angle.high), angle.low);
  // A NaN must not reach the table.
  const double size =
      !(x >= (isCosine ? 0 : 0.126)) ? smallSine(x, dx) : tabulated(isCosine, x, dx);
  return negatedBy((quarters << 30) ^ (isCosine ? 0 : highWord(angle.high)), size);
}

/// quarters * pi/2 + rest, which is precise enough for a float.
struct CoarseAngle {
  unsigned quarters;
  double rest;
};

/// For a float of at least 120, in fixed point with 62 bits after the point.
LOOPLIFT_ARITHMETIC CoarseAngle largeAngle(float x) {
  const auto bits = bitCast<unsigned>(x);
  const unsigned window = bits >> 26 & 15;
  const unsigned long digits = ((bits & 0x7fffff) | 0x800000) << (bits >> 23 & 7);
  const unsigned long quarters = (digits * windowOfTwoOverPi(window) << 32) +
                                 digits * windowOfTwoOverPi(window + 4) +
                                 (digits * windowOfTwoOverPi(window + 8) >> 32);
  const unsigned long whole = (quarters + (1UL << 61)) >> 62;
  const double angle = static_cast<long>(quarters - (whole << 62)) * (halfPi * 0x1p-62);
  return {static_cast<unsigned>(whole), x < INFINITY ? angle : NAN};
}

LOOPLIFT_ARITHMETIC CoarseAngle smallAngle(double x) {
  const double counted = fma(x, twoOverPi, rounder);
  return {lowWord(counted), fma(counted - rounder, -halfPi, x)};
}

LOOPLIFT_ARITHMETIC CoarseAngle angleOf(float magnitude) {
  return magnitude < 120 ? smallAngle(magnitude) : largeAngle(magnitude);
}

/// glibc evaluates these polynomials in another order, with twice the steps. That changes the
/// result for no float, as `samples/bench/libm.cu --every-float` shows.
LOOPLIFT_ARITHMETIC float turnedSine(CoarseAngle angle, unsigned quarters) {
  struct alignas(16) Series {
    double c1, c2, c3, c4;
  };
  static const Series sineAndCosine[2] = {
      {-0x1.555545995a603p-3, 0x1.1107605230bc4p-7, -0x1.994eb3774cf24p-13, 0},
      {-0x1.ffffffd0c621cp-2, 0x1.55553e1068f19p-5, -0x1.6c087e89a359dp-10, 0x1.99343027bf8c3p-16}};
  quarters += angle.quarters;
  const Series c = sineAndCosine[quarters & 1];
  const double x = angle.rest;
  const double size = (quarters & 1 ? 1 : x) * horner(x * x, 1, c.c1, c.c2, c.c3, c.c4);
  return negatedBy(quarters << 30, static_cast<float>(size));
}

} // namespace detail

LOOPLIFT_ARITHMETIC double sin(double x) {
  using namespace detail;
  return negatedBy(highWord(x), turnedSine(angleOf(fabs(x), false), 0));
}

LOOPLIFT_ARITHMETIC float sin(float x) {
  using namespace detail;
  return negatedBy(highWord(x), turnedSine(angleOf(fabsf(x)), 0));
}

template <class T> LOOPLIFT_ARITHMETIC T cos(T x) {
  return detail::turnedSine(detail::angleOf(fabs(x)), 1);
}

template <class T> struct SineAndCosine {
  T sine;
  T cosine;
};

template <class T> LOOPLIFT_ARITHMETIC SineAndCosine<T> sincos(T x) {
  using namespace detail;
  const auto angle = angleOf(fabs(x));
  return {negatedBy(highWord(x), turnedSine(angle, 0)), turnedSine(angle, 1)};
}

} // namespace looplift::glibc
