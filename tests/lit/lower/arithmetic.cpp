// The kernels' arithmetic gives the bits of the host's compiler and C library, at the extremes too.
// RUN: g++ -O2 -ffp-contract=off -I%root/runtime/include %s -o %t && %t
#include <looplift/device/arithmetic.h>

#include <cmath>
#include <complex>
#include <cstdio>
#include <limits>
#include <vector>

template <class T> bool same(T x, T y) {
  return (x != x && y != y) || (x == y && std::signbit(x) == std::signbit(y));
}

template <class T> bool agrees(T a, T b, T c, T d) {
  const std::complex<T> product = std::complex<T>(a, b) * std::complex<T>(c, d);
  const std::complex<T> quotient = std::complex<T>(a, b) / std::complex<T>(c, d);
  return same(product.real(), looplift::complexProductReal(a, b, c, d)) &&
         same(product.imag(), looplift::complexProductImaginary(a, b, c, d)) &&
         same(quotient.real(), looplift::complexQuotientReal(a, b, c, d)) &&
         same(quotient.imag(), looplift::complexQuotientImaginary(a, b, c, d));
}

template <class T> bool agrees(T a, T b) {
  // Through pointers, so that the compiler cannot swap the arguments.
  T (*volatile larger)(T, T) = std::fmax;
  T (*volatile smaller)(T, T) = std::fmin;
  return same(larger(a, b), looplift::maximum(a, b)) &&
         same(smaller(a, b), looplift::minimum(a, b));
}

template <class T> int failures() {
  using Limits = std::numeric_limits<T>;
  std::vector<T> values;
  for (const T size : {T(0), T(0.3), T(1), T(7.7), T(1e-20), T(3e19), Limits::denorm_min() * 5,
                       Limits::min() * T(1.7), Limits::max() * T(0.9), Limits::max() * T(1e-9),
                       Limits::infinity(), Limits::quiet_NaN()})
    values.insert(values.end(), {size, -size});
  int count = 0;
  for (const T a : values)
    for (const T b : values)
      for (const T c : values)
        for (const T d : values)
          if (!(agrees(a, b, c, d) && agrees(a, b)) && ++count < 9)
            std::printf("differs at %a %a %a %a\n", double(a), double(b), double(c), double(d));
  return count;
}

int main() { return failures<float>() + failures<double>() != 0; }
