// Compares libm's functions with its own in quadruple precision.
#include "looplift/device/complex_functions.h"
#include "looplift/launch/host_libm.h"
#include "support/floating_point.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>
#include <tuple>

// clang-format off
#define REAL_FUNCTIONS(X)                                                                          \
  X(exp) X(sin) X(cos) X(log) X(acos) X(acosh) X(asin) X(asinh) X(atan) X(atanh) X(cbrt) X(cosh)   \
  X(erf) X(erfc) X(exp10) X(exp2) X(expm1) X(j0) X(j1) X(log10) X(log1p) X(log2) X(sinh) X(tan)    \
  X(tanh) X(tgamma) X(y0) X(y1)
#define BINARY_FUNCTIONS(X) X(pow) X(atan2) X(hypot)
#define BESSEL_FUNCTIONS(X) X(jn) X(yn)
#define COMPLEX_FUNCTIONS(X) X(ccos) X(ccosh) X(cexp) X(clog) X(csin) X(csinh) X(csqrt)
// clang-format on

namespace looplift {

/// glibc has had these since 2.26.
namespace fine {
#ifdef __x86_64__
using Real = __float128;
#else
using Real = long double;
#endif
using Complex = arithmetic::Complex<Real>;

#define LINKED_AS(f) __asm__(#f "f128") __attribute__((weak, visibility("default")));
#define REAL(f) Real f(Real) LINKED_AS(f)
#define BINARY(f) Real f(Real, Real) LINKED_AS(f)
#define BESSEL(f) Real f(int, Real) LINKED_AS(f)
#define COMPLEX(f) Complex f(Complex) LINKED_AS(f)
REAL_FUNCTIONS(REAL)
BINARY_FUNCTIONS(BINARY)
BESSEL_FUNCTIONS(BESSEL)
COMPLEX_FUNCTIONS(COMPLEX)
Complex cpow(Complex, Complex) LINKED_AS(cpow)
#undef COMPLEX
#undef BESSEL
#undef BINARY
#undef REAL
#undef LINKED_AS
} // namespace fine

namespace {

using Arguments = std::array<double, 4>;

template <class T> bool isRounded(T result, fine::Real finer) {
  return isNaN(result) || result == static_cast<T>(finer);
}
template <class T> bool isRounded(arithmetic::Complex<T> result, fine::Complex finer) {
  return isRounded(result.real, finer.real) && isRounded(result.imaginary, finer.imaginary);
}

/// A function's argument of that type, from the next one or two numbers.
template <class T> struct Take {
  static T from(const double *&next) { return static_cast<T>(*next++); }
};
template <class T> struct Take<arithmetic::Complex<T>> {
  static arithmetic::Complex<T> from(const double *&next) {
    return {Take<T>::from(next), Take<T>::from(next)};
  }
};

template <class Result, class... Parameters>
Result callWith(Result (*function)(Parameters...), const Arguments &arguments) {
  const double *next = arguments.data();
  return std::apply(function, std::tuple{Take<Parameters>::from(next)...});
}

template <class Function, class Finer>
bool agree(Function *function, Finer *finer, const Arguments &arguments) {
  return finer != nullptr && isRounded(callWith(function, arguments), callWith(finer, arguments));
}

struct Function {
  std::string_view name;
  bool (*isNearest)(const Arguments &);
};

#define ENTRY(name, function, f)                                                                   \
  {name, [](const Arguments &arguments) { return agree(function, fine::f, arguments); }},
#define REAL(name) ENTRY(#name, static_cast<double (*)(double)>(::name), name) FLOAT(name)
#define BINARY(name) ENTRY(#name, static_cast<double (*)(double, double)>(::name), name) FLOAT(name)
#define BESSEL(name) ENTRY(#name, ::name, name) FLOAT(name)
#define FLOAT(name) ENTRY(#name "f", ::name##f, name)
#define COMPLEX(f) ENTRY(#f, libm::f##Double, f) ENTRY(#f "f", libm::f##Float, f)

constexpr Function functions[] = {REAL_FUNCTIONS(REAL) BINARY_FUNCTIONS(BINARY) BESSEL_FUNCTIONS(
    BESSEL) COMPLEX_FUNCTIONS(COMPLEX) COMPLEX(cpow)};

/// A site asks the same at each launch, and quadruple precision takes a microsecond.
struct Answer {
  const Function *function;
  std::array<std::uint64_t, 4> arguments;
  bool isNearest;
};
constexpr int answerBits = 7;

} // namespace

bool isNearest(const char *function, double a, double b, double c, double d) {
  static thread_local constinit Answer answers[1 << answerBits] = {};

  const Function *found = std::ranges::find(functions, std::string_view(function), &Function::name);
  if (found == std::end(functions))
    return false;
  const Arguments arguments{a, b, c, d};
  const auto bits = bitCast<std::array<std::uint64_t, 4>>(arguments);
  std::uint64_t hash = found - functions;
  for (const std::uint64_t word : bits)
    hash = (hash ^ word ^ (word >> 32)) * 0x9e3779b97f4a7c15;
  Answer &answer = answers[hash >> (64 - answerBits)];
  if (answer.function != found || answer.arguments != bits) {
    const DefaultEnvironment environment;
    answer = {found, bits, found->isNearest(arguments)};
  }
  return answer.isNearest;
}

} // namespace looplift
