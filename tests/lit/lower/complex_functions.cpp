// Each part of the kernels' complex functions is within a few ulps of the C library's, at the edges
// too. The signs of zeros and infinities count wherever the other part is a number.
// RUN: g++ -O1 -ffp-contract=off -I%root/runtime/include %s -o %t && %t
#include <looplift/device/complex_functions.h>

#include <cmath>
#include <complex>
#include <cstdio>
#include <limits>
#include <vector>

static int failures = 0;

template <class T> bool near(T mine, T theirs, bool signCounts) {
  using Limits = std::numeric_limits<T>;
  if (std::isnan(theirs))
    return std::isnan(mine);
  if (!signCounts)
    return std::abs(mine) == std::abs(theirs);
  return std::signbit(mine) == std::signbit(theirs) &&
         (mine == theirs ||
          (std::isfinite(theirs) && std::abs(mine - theirs) <= 4 * Limits::epsilon() * std::abs(theirs) +
                                                                   2 * Limits::denorm_min()));
}

template <class T>
void check(const char *name, std::complex<T> z, looplift::native::Complex<T> mine,
           std::complex<T> theirs) {
  const auto [real, imaginary] = mine;
  const bool signsCount = !std::isnan(z.real()) && !std::isnan(z.imag()) &&
                          !std::isnan(theirs.real()) && !std::isnan(theirs.imag());
  if (!(near(real, theirs.real(), signsCount) && near(imaginary, theirs.imag(), signsCount)) &&
      ++failures < 20)
    std::printf("%s(%a, %a) is (%a, %a), not (%a, %a)\n", name, double(z.real()), double(z.imag()),
                double(real), double(imaginary), double(theirs.real()), double(theirs.imag()));
}

template <class T> void checkAt(T a, T b) {
  namespace native = looplift::native;
  const std::complex<T> z(a, b);
  check("cexp", z, native::cexp(a, b), std::exp(z));
  check("clog", z, native::clog(a, b), std::log(z));
  check("csqrt", z, native::csqrt(a, b), std::sqrt(z));
  check("csin", z, native::csin(a, b), std::sin(z));
  check("ccos", z, native::ccos(a, b), std::cos(z));
  check("csinh", z, native::csinh(a, b), std::sinh(z));
  check("ccosh", z, native::ccosh(a, b), std::cosh(z));
}

template <class T> void checkAll() {
  using Limits = std::numeric_limits<T>;
  const T overflows = std::log(Limits::max()) + T(0.1);
  std::vector<T> values;
  for (const T size : {T(0), T(1e-9), T(0.3), T(0.6), T(0.8), T(1), T(1.5), T(7.7), T(3e19),
                       overflows, overflows + T(0.7), 2 * overflows, Limits::denorm_min() * 5,
                       Limits::min() * T(1.7), Limits::max() * T(0.9), Limits::infinity(),
                       Limits::quiet_NaN()})
    values.insert(values.end(), {size, -size});
  for (const T a : values)
    for (const T b : values)
      checkAt(a, b);
  for (int step = 0; step < 10000; ++step)
    checkAt<T>(std::cos(step * 1e-3), std::sin(step * 1e-3));
  for (const T base : {T(0), T(1), Limits::infinity()})
    for (const T c : {T(0), T(3), T(-2), T(0.5)})
      for (const T d : {T(0), T(1)})
        check<T>("cpow", {base, 0}, looplift::native::cpow(base, T(0), c, d),
                 std::pow(std::complex<T>(base, 0), std::complex<T>(c, d)));
}

int main() {
  checkAll<float>();
  checkAll<double>();
  return failures != 0;
}
