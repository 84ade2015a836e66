// The kernels' functions of libm give the bits of the host's, at edges and at random.
#include "looplift/device/glibc.h"

#include "looplift/launch/host_libm.h"
#include "support/host_sincos.h"

#include <gtest/gtest.h>

#include <gnu/libc-version.h>

#include <cerrno>
#include <cfenv>
#include <complex>
#include <filesystem>
#include <limits>
#include <random>
#include <set>
#include <sstream>
#include <vector>

namespace glibc_test {
namespace {

namespace glibc = looplift::glibc;
using glibc::Complex;
using looplift::bitCast;
using looplift::hostLibmMatches;

template <class T> using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

template <class T> bool same(T a, T b) {
  return bitCast<Bits<T>>(a) == bitCast<Bits<T>>(b) || (std::isnan(a) && std::isnan(b));
}
template <class T> bool same(Complex<T> a, std::complex<T> b) {
  return same(a.real, b.real()) && same(a.imaginary, b.imag());
}

/// Where some function changes its method, or its result leaves a range.
// clang-format off
constexpr double borders[] = {
    0x1p-1074, 0x1p-1022, 0x1p-1020, 0x1p-459, 0x1p-149, 0x1p-126, 0x1p-124, 0x1p-65, 0x1p-55,
    0x1p-54, 0x1p-28, 0x1p-27, 0x1p-26, 0x1p-25, 0x1p-12, 0.126, 0x1.62e43p-2, 0.5, 0.75,
    0x1.b6p-1, 0x1.ep-1, 0x1.ea4afp-1, 1, 0x1.0a2b2p0, 0x1.0b559p0, 0x1.109p0, M_PI_2,
    M_PI_2 + 27.0 / 256, 2,
    0x1.368fdp1, 3, M_PI, 22, 40, 88, 0x1.62e3p6, 0x1.62e43p6, 0x1.65a9f8p6, 0x1.9d1d9ep6,
    0x1.9fe368p6, 120, 128, 149, 150, 176, 256, 512, 709, 0x1.62e42p9, 0x1.62e42fefa39efp9,
    0x1.633ce8fb9f87dp9, 0x1.74910d52d3051p9, 928, 1022, 1024, 1074, 1075, 1418, 0x1p23, 0x1p24,
    0x1.921fbp26, 0x1p52, 0x1p53, 0x1p63, 0x1p126, FLT_MAX, 0x1p511, 0x1p1022, DBL_MAX};
// clang-format on

template <class T> std::vector<T> edges() {
  using Limits = std::numeric_limits<T>;
  std::vector<T> all;
  const auto add = [&](T size) { all.insert(all.end(), {size, -size}); };
  for (const T size : {T(0), Limits::infinity(), Limits::quiet_NaN(), Limits::signaling_NaN()})
    add(size);
  for (const double border : borders)
    if (border <= Limits::max())
      for (const T towards : {T(0), T(border), Limits::infinity()})
        add(std::nextafter(T(border), towards));
  return all;
}

template <class T> class Arguments {
public:
  /// Any bits, a number of everyday size, one near 1, or a small integer.
  T next() {
    const T unit = std::uniform_real_distribution<T>(-1, 1)(engine);
    switch (engine() % 8) {
    case 0:
      return bitCast<T>(static_cast<Bits<T>>(engine()));
    case 1:
      return std::ldexp(unit, static_cast<int>(engine() % 100) - 65);
    case 2:
      return 1 + std::ldexp(unit, -static_cast<int>(engine() % 16));
    case 3:
      return std::round(unit * 20);
    default:
      return std::ldexp(unit, static_cast<int>(engine() % 12));
    }
  }

private:
  /// --gtest_shuffle --gtest_repeat=N tries other arguments each time.
  std::mt19937_64 engine{GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed()
                                                 : 0ULL};
};

bool fuses() {
#ifdef __x86_64__
  return __builtin_cpu_supports("fma") && __builtin_cpu_supports("avx2");
#else
  return false;
#endif
}

/// Whether the host's libm is known to have the method that glibc.h follows. For all but a few
/// functions, that depends on the release and on how a distribution builds it.
bool mustMatch(const std::string &name) {
  const std::string_view release = gnu_get_libc_version();
  if (std::filesystem::exists("/etc/debian_version") && (release == "2.36" || release == "2.39"))
    return fuses();
  const std::set<std::string> settled{"exp", "log", "pow", "sin", "cos"};
  return fuses() && release >= "2.31" && release <= "2.39" && settled.contains(name);
}

/// Compares two functions of two arguments, of which unary ones ignore the second.
template <class T, class Mine, class Hosts>
void expectSame(const std::string &name, int arity, Mine mine, Hosts hosts) {
  SCOPED_TRACE(name);
  if (!hostLibmMatches((sizeof(T) == 4 ? name + "f" : name).c_str())) {
    EXPECT_FALSE(mustMatch(name));
    return;
  }
  int faults = 0;
  const auto check = [&](T x, T y) {
    if (!same(mine(x, y), hosts(x, y)) && ++faults <= 5)
      ADD_FAILURE() << (std::ostringstream() << std::hexfloat << x << ", " << y).str();
  };
  const std::vector<T> special = edges<T>();
  for (const T x : special)
    for (const T y : arity == 1 ? std::vector<T>{0} : special)
      check(x, y);
  Arguments<T> arguments;
  for (int trial = 0; trial < 50000; ++trial) {
    const T x = arguments.next();
    check(x, arguments.next());
  }
}

#define EXPECT_SAME(name, arity, mine, hosts)                                                      \
  expectSame<TypeParam>(                                                                           \
      name, arity, [](TypeParam x, [[maybe_unused]] TypeParam y) { return mine; },                 \
      [](TypeParam x, [[maybe_unused]] TypeParam y) { return hosts; })
#define EXPECT_UNARY(f) EXPECT_SAME(#f, 1, glibc::f(x), std::f(x))
#define EXPECT_BINARY(f) EXPECT_SAME(#f, 2, glibc::f(x, y), std::f(x, y))
#define EXPECT_COMPLEX(f) EXPECT_SAME("c" #f, 2, glibc::c##f(x, y), std::f(std::complex(x, y)))

template <class T> struct Glibc : testing::Test {};
using Precisions = testing::Types<float, double>;
TYPED_TEST_SUITE(Glibc, Precisions);

TYPED_TEST(Glibc, Exponentials) {
  EXPECT_UNARY(exp);
  EXPECT_UNARY(exp2);
  EXPECT_UNARY(expm1);
}

TYPED_TEST(Glibc, Logarithms) {
  EXPECT_UNARY(log);
  EXPECT_UNARY(log2);
  EXPECT_UNARY(log10);
}

TYPED_TEST(Glibc, Powers) { EXPECT_BINARY(pow); }

TYPED_TEST(Glibc, CubeRoots) { EXPECT_UNARY(cbrt); }

TYPED_TEST(Glibc, Hypot) { EXPECT_BINARY(hypot); }

TYPED_TEST(Glibc, SineAndCosine) {
  EXPECT_UNARY(sin);
  EXPECT_UNARY(cos);
  EXPECT_SAME("sincos", 1, glibc::sincos(x).sine, looplift::hostSincos(x).sine);
  EXPECT_SAME("sincos", 1, glibc::sincos(x).cosine, looplift::hostSincos(x).cosine);
}

TYPED_TEST(Glibc, HyperbolicFunctions) {
  EXPECT_UNARY(sinh);
  EXPECT_UNARY(cosh);
  EXPECT_UNARY(tanh);
}

TYPED_TEST(Glibc, ComplexFunctions) {
  EXPECT_COMPLEX(exp);
  EXPECT_COMPLEX(sqrt);
  EXPECT_COMPLEX(sin);
  EXPECT_COMPLEX(cos);
  EXPECT_COMPLEX(sinh);
  EXPECT_COMPLEX(cosh);
}

/// The library's tables are held to their rules more finely than any sample of results could.
TEST(GlibcTables, FollowTheirRules) {
  using namespace glibc::detail;
  const auto coarsened = [](long double x) { return std::round(x * 0x1p43L) * 0x1p-43L; };
  const auto expectNear = [](long double sum, long double exact) {
    EXPECT_LE(std::abs(sum - exact), std::abs(exact) * 0x1p-62L);
  };
  for (unsigned i = 0; i < 128; ++i) {
    SCOPED_TRACE(i);
    const Power power = powerOfTwo(i);
    expectNear(power.nearest * (1.0L + power.error), std::exp2(i / 128.0L));
    EXPECT_EQ(coarsePowerOfTwo(i / 4), powerOfTwo(i & ~3U).nearest);
    EXPECT_EQ(logPoint(i).logarithm, coarsened(-logl(logPoint(i).inverse)));
    EXPECT_EQ(log2Point(i / 2).logarithm, coarsened(-log2l(log2Point(i / 2).inverse)));
    EXPECT_EQ(coarseLogPoint(i / 8).logarithm, double(-logl(coarseLogPoint(i / 8).inverse)));
    EXPECT_EQ(coarseLog2Point(i / 8).logarithm, double(-log2l(coarseLogPoint(i / 8).inverse)));
    const FinePoint point = powPoint(i);
    EXPECT_EQ(point.logarithm, coarsened(-logl(point.inverse)));
    expectNear(0.0L + point.logarithm + point.rest, -logl(point.inverse));
  }
  for (unsigned k = 0; k < 110; ++k) {
    expectNear(0.0L + sineOrCosine(2 * k).high + sineOrCosine(2 * k).low, sinl(k / 128.0L));
    expectNear(0.0L + sineOrCosine(2 * k + 1).high + sineOrCosine(2 * k + 1).low, cosl(k / 128.0L));
  }
}

TEST(LibmProbe, KnowsOnlyItsOwnFunctions) {
  for (const char *name : {"", "f", "tan", "erf", "expl", "expff"})
    EXPECT_FALSE(hostLibmMatches(name)) << name;
}

/// Runs in a new process, where nothing has been probed.
#define EXPECT_AFRESH(condition)                                                                   \
  GTEST_FLAG_SET(death_test_style, "threadsafe");                                                  \
  EXPECT_EXIT(std::_Exit((condition) ? 0 : 1), testing::ExitedWithCode(0), "")

bool probesUnseen() {
  std::fesetround(FE_UPWARD);
  std::feclearexcept(FE_ALL_EXCEPT);
  feenableexcept(FE_INVALID | FE_OVERFLOW);
  errno = EINTR;
  return hostLibmMatches("pow") && errno == EINTR && std::fetestexcept(FE_ALL_EXCEPT) == 0 &&
         std::fegetround() == FE_UPWARD && fegetexcept() == (FE_INVALID | FE_OVERFLOW);
}

TEST(LibmProbe, NeitherFollowsNorDisturbsTheEnvironment) {
  if (!mustMatch("pow"))
    GTEST_SKIP();
  EXPECT_AFRESH(probesUnseen());
}

bool rejectsWhatFusingChanges() {
  for (const char *name : {"exp", "expf", "expm1", "log", "log2", "log10", "pow", "powf", "sin",
                           "sinf", "cos", "cosf", "sincos", "sincosf", "tanh", "coshf", "cexpf"})
    if (hostLibmMatches(name))
      return false;
  return hostLibmMatches("exp2") && hostLibmMatches("logf");
}

TEST(LibmProbe, TellsAProcessorThatDoesNotFuse) {
  if (!mustMatch("exp"))
    GTEST_SKIP();
  setenv("GLIBC_TUNABLES", "glibc.cpu.hwcaps=-AVX2,-FMA,-FMA4,-AVX2_Usable,-FMA_Usable", 1);
  EXPECT_AFRESH(rejectsWhatFusingChanges());
  unsetenv("GLIBC_TUNABLES");
}

} // namespace
} // namespace glibc_test
