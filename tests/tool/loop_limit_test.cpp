// The integer limit of a loop is the first counter for which its floating-point test fails.
#include "ir/LoopLimit.h"
#include "looplift/device/loop_limits.h"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <limits>
#include <random>

namespace looplift::test {
namespace {

template <class Counter, class Real, class Test>
void checkLimit(Counter limit, Real bound, ir::Op op, Test goesOn) {
  const int step = op <= ir::Op::LessEqual ? 1 : -1;
  EXPECT_FALSE(goesOn(static_cast<Real>(limit), bound)) << bound;
  EXPECT_TRUE(goesOn(static_cast<Real>(limit - step), bound)) << bound;
  const ir::Expr number = ir::real(sizeof(Real) == 4 ? ir::Type::F32 : ir::Type::F64, bound);
  const ir::Expr folded =
      ir::loopLimit(sizeof(Counter) == 4 ? ir::Type::I32 : ir::Type::I64, op, number);
  EXPECT_EQ(ir::asInteger(folded).value_or(limit), limit) << bound;
}

template <class Counter, class Real> void checkBoundsUpTo(int bits) {
  std::mt19937_64 dice(bits);
  for (int trial = 0; trial < 4000 && !testing::Test::HasFailure(); ++trial) {
    const double size = std::ldexp(std::uniform_real_distribution(-1.0, 1.0)(dice), trial % bits);
    const auto bound = static_cast<Real>(dice() % 2 == 0 ? size : std::round(size));
    checkLimit(limitOfLess<Counter>(bound), bound, ir::Op::Less, std::less());
    checkLimit(limitOfLessEqual<Counter>(bound), bound, ir::Op::LessEqual, std::less_equal());
    checkLimit(limitOfGreater<Counter>(bound), bound, ir::Op::Greater, std::greater());
    checkLimit(limitOfGreaterEqual<Counter>(bound), bound, ir::Op::GreaterEqual,
               std::greater_equal());
  }
}

TEST(LoopLimit, IsWhereTheTestFirstFails) {
  checkBoundsUpTo<int, float>(31);
  checkBoundsUpTo<int, double>(31);
  checkBoundsUpTo<long, float>(61);
  checkBoundsUpTo<long, double>(61);
}

TEST(LoopLimit, IsBehindEveryStartForANaN) {
  EXPECT_EQ(limitOfLessEqual<int>(NAN), std::numeric_limits<int>::min());
  EXPECT_EQ(limitOfGreaterEqual<int>(NAN), std::numeric_limits<int>::max());
}

TEST(LoopLimit, IsTheFurthestForWhatNoCounterReaches) {
  EXPECT_EQ(limitOfLess<int>(INFINITY), std::numeric_limits<int>::max());
  EXPECT_EQ(limitOfGreater<int>(-1e30), std::numeric_limits<int>::min());
}

} // namespace
} // namespace looplift::test
