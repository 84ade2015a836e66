// Arithmetic as an x86 processor does it while it flushes denormals, which a GPU cannot in double,
// nor for operands and results apart.
//   _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);             a tiny result is 0
//   _MM_SET_DENORMALS_ZERO_MODE(_MM_DENORMALS_ZERO_ON);     a tiny operand counts as 0
// `least` is the least normal number while that mode is on, and otherwise 0, which changes nothing.
#pragma once

#include "looplift/device/arithmetic.h"

namespace looplift {

/// The modes of the calling thread.
__attribute__((visibility("hidden"))) bool flushesResults();
__attribute__((visibility("hidden"))) bool flushesOperands();

/// By its bits, as a comparison may take it for 0.
inline bool isDenormal(float x) { return (bitCast<unsigned>(x) << 1) - 1 < 0xffffff; }
inline bool isDenormal(double x) { return (bitCast<unsigned long>(x) << 1) - 1 < (1UL << 53) - 1; }

/// An operand, or a result that was not rounded: a tiny sum is exact.
template <class T> LOOPLIFT_ARITHMETIC T flushed(T x, T least) {
  return fabs(x) < least ? copysign(T(0), x) : x;
}

/// A result is tiny if it would be with all its digits, as twice the result has near the limit. It
/// may have been rounded up to the least normal number all the same.
template <class T> LOOPLIFT_ARITHMETIC T flushedAs(T result, T twice, T least) {
  return fabs(twice) < 2 * least ? copysign(T(0), result) : result;
}

template <class T> LOOPLIFT_ARITHMETIC T flushedProduct(T a, T b, T least) {
  return flushedAs(a * b, (a + a) * b, least);
}

template <class T> LOOPLIFT_ARITHMETIC T flushedQuotient(T a, T b, T least) {
  const T result = a / b;
  return fabs(result) == least ? flushedAs(result, (a + a) / b, least) : flushed(result, least);
}

LOOPLIFT_ARITHMETIC float flushedFloat(double x, float least) {
  return flushedAs(static_cast<float>(x), static_cast<float>(x + x), least);
}

} // namespace looplift
