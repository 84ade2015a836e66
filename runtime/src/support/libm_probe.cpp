#include "looplift/launch/host_libm.h"

#include "looplift/device/glibc.h"
#include "support/floating_point.h"
#include "support/host_sincos.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <complex>
#include <cstdint>
#include <string_view>

namespace looplift {
namespace {

template <class T> struct Arguments {
  T x;
  T y = 1;
};

/// Each function is tried on them all. A random sample might have none of the kind.
constexpr Arguments<float> witnesses[] = {
    // Where glibc gives another result without fused multiply-add.
    {0x1.666a0ap0F},                // exp
    {0x1.04845ep5F},                // expf
    {0x1.625edcp-3F},               // expm1
    {0x1.284d0cp0F},                // log
    {0x1.095d42p0F},                // log2
    {0x1.8864fep2F},                // sin
    {0x1.ab6152p5F},                // sinf
    {0x1.b7cb8p1F},                 // cos
    {0x1.1475b6p4F},                // cosf
    {0x1.b370f6p2F, 0x1.0e51aap2F}, // pow
    {0x1.7987f6p4F, 0x1.64973cp3F}, // powf
    // Where its result is not the nearest, as a better library's would be.
    {0x1.177c06p3F},                  // exp
    {0x1.dc0642p2F},                  // expf
    {0x1.0e6112p3F},                  // exp2
    {0x1.f12a46p0F},                  // exp2f
    {0x1.57d18cp-1F},                 // log
    {0x1.18dddep0F},                  // logf
    {0x1.afa7d4p0F},                  // log2
    {0x1.f71c6ap-1F},                 // log2f
    {0x1.72aa9ep1F},                  // sin
    {0x1.715ec4p2F},                  // sinf
    {0x1.647a96p1F},                  // cos
    {0x1.d2fa18p0F},                  // cosf
    {0x1.63c302p2F, 0x1.853d06p2F},   // pow
    {0x1.61f74p2F, 0x1.814266p2F},    // powf
    {0x1.4ab7a4p0F, 0x1.cda0e6p0F},   // hypot
    {0x1.216ed4p0F, 0x1.80f44p-12F}}; // hypotf

/// Fusing other operations changes about one result in a thousand.
constexpr int sampleSize = 32768;

/// Numbers from 2^-8 to 2^12, a quarter of them negative, and now and then any bits.
template <class T> class Sample {
public:
  T next() {
    state = state * 6364136223846793005 + 1442695040888963407;
    const int choice = state >> 48;
    if (choice % 16 == 0)
      return sizeof(T) == 4 ? bitCast<float>(static_cast<std::uint32_t>(state >> 16))
                            : bitCast<double>(state);
    const auto size = static_cast<T>(std::ldexp(state << 16, choice / 64 % 20 - 71));
    return choice / 16 % 4 == 0 ? -size : size;
  }

private:
  std::uint64_t state = 0;
};

template <class T> bool same(T a, T b) {
  return isNaN(a) ? isNaN(b) : a == b && std::signbit(a) == std::signbit(b);
}
template <class T> bool same(glibc::Complex<T> a, std::complex<T> b) {
  return same(a.real, b.real()) && same(a.imaginary, b.imag());
}
template <class T> bool same(glibc::SineAndCosine<T> a, glibc::SineAndCosine<T> b) {
  return same(a.sine, b.sine) && same(a.cosine, b.cosine);
}

template <class T> using Comparison = bool (*)(T x, T y);

template <class T> bool agreesOnSample(Comparison<T> agrees) {
  for (const auto [x, y] : witnesses)
    if (!agrees(x, y))
      return false;
  Sample<T> sample;
  for (int trial = 0; trial < sampleSize; ++trial)
    if (const T x = sample.next(); !agrees(x, sample.next()))
      return false;
  return true;
}

struct Function {
  /// For double.
  std::string_view name;
  Comparison<float> inFloat;
  Comparison<double> inDouble;
  /// What the library's calls, in the same precision.
  std::array<std::string_view, 3> callees;

  template <class Generic>
  constexpr Function(std::string_view name, Generic agrees,
                     std::array<std::string_view, 3> callees = {})
      : name(name), inFloat(agrees), inDouble(agrees), callees(callees) {}
};

#define UNARY(f) #f, [](auto x, auto) { return same(glibc::f(x), std::f(x)); }
#define BINARY(f) #f, [](auto x, auto y) { return same(glibc::f(x, y), std::f(x, y)); }
#define COMPLEX(f)                                                                                 \
  "c" #f, [](auto x, auto y) { return same(glibc::c##f(x, y), std::f(std::complex(x, y))); }

constexpr Function functions[] = {
    {UNARY(exp)},
    {UNARY(exp2)},
    {UNARY(expm1)},
    {UNARY(log)},
    {UNARY(log2)},
    {UNARY(log10), {"log"}},
    {BINARY(pow)},
    {UNARY(cbrt)},
    {BINARY(hypot)},
    {UNARY(sin)},
    {UNARY(cos)},
    {"sincos", [](auto x, auto) { return same(glibc::sincos(x), hostSincos(x)); }},
    {UNARY(sinh), {"exp", "expm1"}},
    {UNARY(cosh), {"exp", "expm1"}},
    {UNARY(tanh), {"expm1"}},
    {COMPLEX(exp), {"exp", "sincos"}},
    {COMPLEX(sqrt), {"hypot"}},
    {COMPLEX(sin), {"sinh", "cosh", "sincos"}},
    {COMPLEX(cos), {"sinh", "cosh", "sincos"}},
    {COMPLEX(sinh), {"sinh", "cosh", "sincos"}},
    {COMPLEX(cosh), {"sinh", "cosh", "sincos"}},
};

#undef UNARY
#undef BINARY
#undef COMPLEX

/// glibc reduces arguments in another way elsewhere, which shows too seldom for a sample.
#ifdef __x86_64__
constexpr bool isKnownProcessor = true;
#else
constexpr bool isKnownProcessor = false;
#endif

bool functionMatches(std::string_view name, bool inFloat) {
  enum class Verdict : std::uint8_t { Unknown, Matches, Differs };
  static std::atomic<Verdict> verdicts[std::size(functions)][2];

  const Function *function = std::ranges::find(functions, name, &Function::name);
  if (!isKnownProcessor || function == std::end(functions))
    return false;
  std::atomic<Verdict> &verdict = verdicts[function - functions][inFloat];
  if (verdict == Verdict::Unknown) {
    const DefaultEnvironment environment;
    bool matches = inFloat ? agreesOnSample(function->inFloat) : agreesOnSample(function->inDouble);
    for (const std::string_view callee : function->callees)
      matches = matches && (callee.empty() || functionMatches(callee, inFloat));
    verdict = matches ? Verdict::Matches : Verdict::Differs;
  }
  return verdict == Verdict::Matches;
}

} // namespace

bool hostLibmMatches(const char *function) {
  const std::string_view name = function;
  const bool inFloat = name.ends_with('f');
  return functionMatches(name.substr(0, name.size() - inFloat), inFloat);
}

} // namespace looplift
