// The parts of floating-point numbers. A GPU's integers have 32 bits, so a double is two words.
#pragma once

#include "looplift/device/arithmetic.h"

namespace looplift::glibc::detail {

/// The sign, the exponent and the first 20 bits of the fraction.
LOOPLIFT_ARITHMETIC unsigned highWord(double x) {
#ifdef __CUDA_ARCH__
  return __double2hiint(x);
#else
  return bitCast<unsigned long>(x) >> 32;
#endif
}

/// A float's only word, which starts with its sign too.
LOOPLIFT_ARITHMETIC unsigned highWord(float x) { return bitCast<unsigned>(x); }

LOOPLIFT_ARITHMETIC unsigned lowWord(double x) {
#ifdef __CUDA_ARCH__
  return __double2loint(x);
#else
  return bitCast<unsigned long>(x);
#endif
}

LOOPLIFT_ARITHMETIC double fromWords(unsigned high, unsigned low) {
#ifdef __CUDA_ARCH__
  return __hiloint2double(high, low);
#else
  return bitCast<double>(static_cast<unsigned long>(high) << 32 | low);
#endif
}

constexpr unsigned signBit = 0x80000000;

/// The high word of |x|, which orders magnitudes, with NaNs last.
LOOPLIFT_ARITHMETIC unsigned magnitudeWord(double x) { return highWord(x) & ~signBit; }

/// x * 2^n, where both are normal.
LOOPLIFT_ARITHMETIC double scaled(double x, int n) {
  return fromWords(highWord(x) + (static_cast<unsigned>(n) << 20), lowWord(x));
}
LOOPLIFT_ARITHMETIC float scaled(float x, int n) {
  return bitCast<float>(bitCast<unsigned>(x) + (static_cast<unsigned>(n) << 23));
}

/// -x if the first bit of the word is set.
LOOPLIFT_ARITHMETIC double negatedBy(unsigned word, double x) {
  return fromWords(highWord(x) ^ (word & signBit), lowWord(x));
}
LOOPLIFT_ARITHMETIC float negatedBy(unsigned word, float x) {
  return bitCast<float>(bitCast<unsigned>(x) ^ (word & signBit));
}

LOOPLIFT_ARITHMETIC bool isPositiveNormal(double x) { return highWord(x) - 0x100000 < 0x7fe00000; }

LOOPLIFT_ARITHMETIC bool isSignalling(double x) { return isNaN(x) && !(highWord(x) & 0x80000); }
LOOPLIFT_ARITHMETIC bool isSignalling(float x) {
  return isNaN(x) && !(bitCast<unsigned>(x) & 0x400000);
}

/// A sum with this is rounded to an integer, and its low word is that integer. A sum with
/// `rounder / n` counts nths in the same way.
constexpr double rounder = 0x1.8p52;

/// A number of up to twice a double's precision.
struct alignas(16) Sum {
  double high;
  double low;
};

/// a + b without error, where |a| >= |b|.
LOOPLIFT_ARITHMETIC Sum exactSum(double a, double b) {
  const double high = a + b;
  return {high, (a - high) + b};
}

/// a * b without error.
LOOPLIFT_ARITHMETIC Sum exactProduct(double a, double b) {
  const double high = a * b;
  return {high, fma(a, b, -high)};
}

/// c0 + x * (c1 + x * ...), with one rounding for each term.
LOOPLIFT_ARITHMETIC double horner(double /*x*/, double c0) { return c0; }
template <class... Rest> LOOPLIFT_ARITHMETIC double horner(double x, double c0, Rest... rest) {
  return fma(x, horner(x, rest...), c0);
}

} // namespace looplift::glibc::detail
