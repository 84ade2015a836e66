// Samples of the lengths of loops, with slices as the launch code has them.
#include "fixture.h"
#include "looplift/launch/sample.h"

#include <cerrno>
#include <cmath>
#include <numeric>
#include <sys/mman.h>

namespace sites {
namespace {

using looplift::Address;
using looplift::Sample;
using looplift::Trips;

constexpr std::int64_t threads = 1 << 20;
constexpr double guess = -1;

class Samples : public RuntimeTest {
protected:
  Samples() { settings.offload = looplift::Offload::Auto; }

  /// The mean trips of a loop inside the parallel one.
  template <class Iteration> static double tripsOf(Iteration iteration) {
    Trips<2> trips;
    if (trips.isDue(threads, {}))
      trips.sample({{-1, 1}, {0, 20}},
                   [&](Sample &sample) { iteration(sample, sample.pick(0, threads)); });
    return trips.of(1, guess);
  }

  static void repeat(Sample &sample, std::int64_t count) {
    while (count-- > 0 && sample.trip(1)) {
    }
  }
};

template <class T> Address addressOf(const T &cell) { return reinterpret_cast<Address>(&cell); }

TEST_F(Samples, FindTheMeanAtASmallCost) {
  double made = 0;
  const double mean = tripsOf([&](Sample &sample, std::int64_t at) {
    const std::int64_t trips = at / 1024;
    made += static_cast<double>(trips);
    repeat(sample, trips);
  });
  EXPECT_NEAR(mean, 512, 10);
  EXPECT_LT(made, 512.0 * threads / 500);
}

TEST_F(Samples, AreNotMisledByOneLongIteration) {
  int taken = 0;
  EXPECT_EQ(tripsOf([&](Sample &sample, std::int64_t) { repeat(sample, ++taken == 3 ? 9999 : 2); }),
            2);
}

TEST_F(Samples, EndThoughTheLoopDoesNot) {
  EXPECT_GT(tripsOf([](Sample &sample, std::int64_t) { repeat(sample, INT64_MAX); }), 1e6);
}

TEST_F(Samples, StoreToCopies) {
  const std::vector<int> left(threads, 100);
  const auto countDown = [&](Sample &sample, std::int64_t at) {
    while (sample.cell<int>(addressOf(left[at])) > 0 && sample.trip(1))
      --sample.cell<int>(addressOf(left[at]));
  };
  EXPECT_EQ(tripsOf(countDown), 100);
  EXPECT_EQ(std::accumulate(left.begin(), left.end(), 0L), 100 * threads);
}

TEST_F(Samples, KeepTheGuessWhereMemoryIsUnreadable) {
  void *page = mmap(nullptr, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  errno = 0;
  for (const Address address : {Address{0}, reinterpret_cast<Address>(page), ~Address{7}})
    EXPECT_EQ(
        tripsOf([&](Sample &sample, std::int64_t) { repeat(sample, sample.cell<int>(address)); }),
        guess);
  EXPECT_EQ(errno, 0);
  munmap(page, 4096);
}

TEST_F(Samples, LeaveErrnoAlone) {
  errno = 0;
  const volatile double negative = -1;
  tripsOf([&](Sample &sample, std::int64_t) { repeat(sample, std::isnan(std::log(negative))); });
  EXPECT_EQ(errno, 0);
}

TEST_F(Samples, AreDueAtFirstAndAfterGrowthAndForAFewOtherParameters) {
  Trips<1> trips;
  EXPECT_FALSE(trips.isDue(100, {0}));
  EXPECT_TRUE(trips.isDue(300, {0}));
  EXPECT_FALSE(trips.isDue(300, {0}));
  int due = 0;
  for (int step = 1; step < 100; ++step)
    due += trips.isDue(300, {step}) ? 1 : 0;
  EXPECT_EQ(due, 3);
  EXPECT_TRUE(trips.isDue(600, {0}));
}

TEST_F(Samples, AreOnlyForAuto) {
  settings.offload = looplift::Offload::Always;
  EXPECT_FALSE(Trips<1>().isDue(threads, {}));
}

} // namespace
} // namespace sites
