// The settings, the cost model, and what the runtime reports.
#include "cost/cost_model.h"
#include "fixture.h"
#include "looplift/host/guards.h"
#include "looplift/launch/scalars.h"
#include "observe/reports.h"
#include "support/parallel.h"

#include <gmock/gmock.h>

#include <cmath>

namespace sites {
namespace {

using looplift::CostModel;
using looplift::Side;
using looplift::Work;
using testing::HasSubstr;

/// About a millisecond of the host's time.
constexpr Work sweepOfAMillion{1.6e7, 1e6, 8e6, 1, false};

int stepsBeforeDevice(CostModel &model, const Work &work, int limit = 10000) {
  int steps = 0;
  while (steps < limit && model.weigh(work, false) != Side::Device)
    ++steps;
  return steps;
}

TEST(CostModel, AShortRunNeverStartsTheDevice) {
  CostModel model;
  EXPECT_EQ(stepsBeforeDevice(model, sweepOfAMillion, 200), 200);
  EXPECT_FALSE(model.wantsDevice());
  EXPECT_EQ(stepsBeforeDevice(model, sweepOfAMillion, 60), 60);
  EXPECT_TRUE(model.wantsDevice());
  EXPECT_LT(stepsBeforeDevice(model, sweepOfAMillion), 100);
}

TEST(CostModel, HugeWorkGoesAtOnce) {
  EXPECT_EQ(CostModel().weigh({2e10, 4e6, 1e8, 1, false}, false), Side::Device);
  EXPECT_EQ(CostModel().weigh({2.5e9, 5e7, 1.8e9, 1, false}, false), Side::Device);
}

TEST(CostModel, ALongLoopIsForeseenFromItsSteadyTrips) {
  const auto tripsOnHost = [](int trips, int every) {
    CostModel model;
    for (int trip = 0; trip < trips; ++trip) {
      model.noteTrip(3, trips - trip);
      if (trip % every == 0 && model.weigh(sweepOfAMillion, false) == Side::Device)
        return trip;
    }
    return model.wantsDevice() ? -1 : trips;
  };
  EXPECT_EQ(tripsOnHost(1000, 1), 2);
  EXPECT_EQ(tripsOnHost(150, 1), 150);
  EXPECT_EQ(tripsOnHost(1000, 100), 1000);
}

/// Trips on the host of `do ... while (valueAfter(trip) > 1e-6 && trip < most)`.
int tripsBeforeDevice(double (*valueAfter)(int), int most) {
  CostModel model;
  int trip = 0;
  for (bool goesOn = true; goesOn && model.weigh(sweepOfAMillion, false) != Side::Device;) {
    const double value = valueAfter(++trip);
    model.noteTest(0, 2, looplift_upper, value);
    model.noteTest(0, 2, looplift_lower, 1e-6);
    model.noteTest(1, 2, looplift_lower, trip);
    model.noteTest(1, 2, looplift_upper, most);
    goesOn = value > 1e-6 && trip < most;
  }
  return model.wantsDevice() ? trip : -1;
}

TEST(CostModel, SlowConvergenceIsForeseenUnlessAnotherTestEndsTheLoop) {
  const auto slowly = [](int trip) { return 1.0 / trip; };
  EXPECT_THAT(tripsBeforeDevice(slowly, 100000), testing::AllOf(testing::Gt(20), testing::Lt(70)));
  EXPECT_EQ(tripsBeforeDevice(slowly, 150), -1);
  EXPECT_EQ(tripsBeforeDevice([](int trip) { return std::pow(0.9, trip); }, 100000), -1);
  const auto stallsThenDrops = [](int trip) { return trip < 20 ? 2 - std::sqrt(trip) / 1e6 : 0; };
  EXPECT_EQ(tripsBeforeDevice(stallsThenDrops, 100000), -1);
}

TEST(CostModel, ALargeNestIsExpectedInEveryTripOfACountedLoop) {
  const auto firstRun = [](const Work &work, std::initializer_list<int> counters, int limit) {
    CostModel model;
    for (const int counter : counters) {
      model.noteTest(0, 1, looplift_counter, counter);
      model.noteTest(0, 1, looplift_upper, limit);
    }
    return model.weigh(work, false);
  };
  const Work large{2e8, 1e7, 8e7, 1, false};
  EXPECT_EQ(firstRun(large, {0}, 1000), Side::Device);
  EXPECT_EQ(firstRun(large, {0}, 10), Side::Host);
  EXPECT_EQ(firstRun(large, {0, 1}, 1000), Side::Host);
  EXPECT_EQ(firstRun(sweepOfAMillion, {0}, 1000), Side::Host);
}

TEST(CostModel, ManyBriefRunsNeedNotAskUntilTheNextLaunch) {
  CostModel model;
  const Work tiny{100, 10, 80, 1, false};
  int runs = 0;
  while (runs < 1000 && !model.tiresOf(tiny))
    ++runs;
  EXPECT_THAT(runs, testing::AllOf(testing::Gt(100), testing::Lt(1000)));
  EXPECT_FALSE(model.tiresOf(sweepOfAMillion));
  stepsBeforeDevice(model, sweepOfAMillion);
  EXPECT_FALSE(model.tiresOf(tiny));
}

TEST(CostModel, TinySitesFollowTheirDataAndSerialOnesStay) {
  CostModel model;
  const Work tiny{100, 10, 80, 1, false};
  EXPECT_EQ(stepsBeforeDevice(model, tiny, 1000000), 1000000);
  EXPECT_EQ(model.weigh(tiny, false), Side::Host);
  stepsBeforeDevice(model, sweepOfAMillion);
  EXPECT_EQ(model.weigh(tiny, false), Side::WithData);
  EXPECT_EQ(model.weigh({1e8, 1, 1e5, 1, false}, false), Side::Host);
}

TEST(CostModel, WorkInsideAnEnclosingSiteCountsOnce) {
  CostModel alone;
  CostModel nested;
  int steps = 0;
  for (; nested.weigh(sweepOfAMillion, true) != Side::Device; ++steps)
    nested.weigh(sweepOfAMillion, false);
  EXPECT_EQ(steps, stepsBeforeDevice(alone, sweepOfAMillion));
  CostModel withNoneWithin;
  for (int step = 0; step < steps; ++step)
    withNoneWithin.weigh(sweepOfAMillion, true);
  EXPECT_EQ(withNoneWithin.weigh(sweepOfAMillion, true), Side::Device);
}

TEST(CostModel, CopiesInEveryStepSendTheWorkBackToTheHost) {
  for (const bool unseenCalls : {false, true}) {
    CostModel model;
    int onDevice = 0;
    for (int step = 0; step < 10000; ++step) {
      model.noteTrip(0, 10000 - step);
      if (model.weigh({8e6, 1e6, 8e6, 1, false}, false) == Side::Device) {
        ++onDevice;
        model.noteDownload(8e6);
      }
      if (unseenCalls)
        model.noteAllForgotten();
    }
    EXPECT_LT(onDevice, 500);
  }
}

using Policy = RuntimeTest;

TEST_F(Policy, SwitchAfterCountsSingleSites) {
  Site enclosing{Site::Enclosing, &nest, 1};
  const Sweep loops{{allocate(10)}, 0, 0, {0, 9}};
  settings.switchAfter = 2;
  EXPECT_FALSE(sweep(enclosing, loops));
  EXPECT_FALSE(run(loops));
  EXPECT_FALSE(run(loops));
  EXPECT_TRUE(run(enclosing, loops));
  expectAllCurrent();
}

TEST_F(Policy, TheRuntimeHearsOfALongHostLoopButNotOfASearch) {
  constexpr long billion = 1000000000;
  EXPECT_EQ(looplift_way_of_guard(billion, 1), looplift_ask);
  EXPECT_EQ(looplift_way_of_guard(100000, 1), looplift_plain);
  EXPECT_EQ(looplift_way_of_search(billion, 1), looplift_plain);
}

TEST_F(Policy, UnderAutoATinySiteRunsWhereItsDataIs) {
  settings.offload = looplift::Offload::Auto;
  looplift::costModel = {};
  const Sweep tiny{{allocate(10)}, 0, 0, {0, 9}};
  Sweep heavy = tiny;
  EXPECT_FALSE(run(tiny));
  heavy.work = sweepOfAMillion;
  int steps = 0;
  while (steps < 1000 && !run(heavy))
    ++steps;
  EXPECT_THAT(steps, testing::AllOf(testing::Gt(200), testing::Lt(400)));
  EXPECT_TRUE(run(tiny));
  EXPECT_FALSE(run({{allocate(10)}, 0, 0, {0, 9}}));
  expectAllCurrent();
}

TEST_F(Policy, TheSitesWithinALoopThatWaitsForTheDeviceWaitWithIt) {
  settings.offload = looplift::Offload::Auto;
  looplift::costModel = {};
  Site enclosing{Site::Enclosing, &nest, 1};
  Sweep outer{{allocate(10)}, 0, 0, {0, 9}};
  Sweep huge = outer;
  outer.work = sweepOfAMillion;
  huge.work = {2e10, 4e6, 1e8, 1, false};
  looplift_host_only = looplift_period_allowed;
  EXPECT_FALSE(sweep(enclosing, outer));
  EXPECT_GE(looplift_host_only, looplift_counted_period);
  EXPECT_FALSE(run(huge));
  looplift_host_only = looplift_no_period;
  EXPECT_TRUE(run(huge));
  expectAllCurrent();
}

TEST_F(Policy, HelpersCanBeTurnedOff) {
  for (const int most : {0, 1}) {
    settings.mostThreads = most;
    EXPECT_EQ(looplift::availableThreads(), 1);
  }
}

TEST_F(Policy, BadSettingsAreNamed) {
  for (const char *name :
       {"LOOPLIFT_OFFLOAD", "LOOPLIFT_SWITCH_AFTER", "LOOPLIFT_DEVICE", "LOOPLIFT_MEMORY",
        "LOOPLIFT_THREADS", "LOOPLIFT_CHECK", "LOOPLIFT_PROFILE"})
    EXPECT_EXIT((setenv(name, "-1x", 1), looplift::readSettings()), testing::ExitedWithCode(1),
                std::string(name) + " is '-1x', but must be");
  setenv("LOOPLIFT_MEMORY", "3G", 1);
  setenv("MPI_LOCALRANKID", "5", 1);
  EXPECT_EQ(looplift::readSettings().memoryLimit, std::size_t{3} << 30);
  EXPECT_EQ(looplift::readSettings().localRank, 5);
  unsetenv("LOOPLIFT_MEMORY");
  unsetenv("MPI_LOCALRANKID");
}

TEST_F(Policy, StatisticsQuoteAnyFileNameAndNameUnseenCalls) {
  nest = {"a \"b\"\\\n\xE9 \xC3\xA9.c", 3, 4};
  run({{allocate(40)}, 0, 0, {0, 39}});
  looplift_end_unseen(looplift_begin_unseen("a.c:9: plot"));
  const std::string json = looplift::statisticsAsJson();
  EXPECT_THAT(json, HasSubstr(R"({"file": "a \u0022b\u0022\u005c\u000a\u00e9 )"
                              "\xC3\xA9"
                              R"(.c", "line": 3, "end_line": 4, "device_runs": 1, )"
                              R"("host_runs": 0, "threads": 40})"));
  EXPECT_THAT(json,
              HasSubstr(R"({"cause": "a.c:9: plot", "count": 1, "bytes_to_device": 0, )"
                        R"("bytes_to_host": 160, "unseen": true, "remedy": "say what 'plot')"));
}

TEST_F(Policy, TheProfileEndsWithWhatCostsMost) {
  statistics().copies["a.c:9: draw"] = {true, 100, 0, 1000000, 50};
  const std::string text = looplift::profileAsText(60);
  statistics().copies.clear();
  EXPECT_THAT(text, testing::ContainsRegex("most worth fixing: a.c:9: draw.*--effects=FILE\n$"));
}

TEST_F(Policy, TheProfileBlamesOtherHostCodeLast) {
  statistics().copies["host code using 'u'"] = {false, 100, 0, 1000000, 10};
  EXPECT_THAT(looplift::profileAsText(60), HasSubstr("fixing: host code using 'u': data keeps"));
  EXPECT_THAT(looplift::profileAsText(6000), HasSubstr("fixing: most of the time is outside"));
  statistics().copies.clear();
}

TEST_F(Policy, CheckNamesTheFirstCellThatDiffers) {
  settings.check = true;
  Field a = field(3, 4, 10);
  Sweep loops{a.path(), {0, 2}, {1, 3}, {2, 8}};
  loops.overwrites = true;
  const std::int64_t launches = statistics().launches;
  EXPECT_FALSE(run(loops));
  EXPECT_EQ(statistics().launches, launches + 1);
  expectAllCurrent();
  loops.faulty = true;
  EXPECT_EXIT(run(loops), testing::ExitedWithCode(1),
              R"(test.c:7: out\[2\]\[3\]\[8\] is 10 on the device, but 9 on the host)");
}

TEST_F(Policy, CheckComparesScalars) {
  settings.check = true;
  Site enclosing{Site::Enclosing, &nest, 1};
  const auto check = [&](int onHost) {
    const Sweep loops{{allocate(10)}, 0, 0, {0, 9}};
    const int token = looplift_begin_site();
    EXPECT_FALSE(sweep(enclosing, loops));
    looplift::expect(enclosing, "count", nullptr, 7, looplift::Agreement::Exactly);
    run(loops);
    looplift_check_scalar(token, "count", &onHost);
    looplift_end_site(token);
  };
  check(7);
  EXPECT_EXIT(check(8), testing::ExitedWithCode(1), "count is 7 on the device, but 8 on the host");
}

TEST_F(Policy, CheckComparesAFusedSiteAfterTheSitesWithinIt) {
  settings.check = true;
  Site enclosing{Site::Enclosing, &nest, 1};
  const auto runBoth = [&](bool faulty) {
    Sweep loops{{allocate(10)}, 0, 0, {0, 9}};
    const int token = looplift_begin_site();
    loops.faulty = faulty;
    EXPECT_FALSE(sweep(enclosing, loops));
    loops.faulty = false;
    run(loops);
    looplift_end_site(token);
  };
  runBoth(false);
  expectAllCurrent();
  EXPECT_EXIT(runBoth(true), testing::ExitedWithCode(1), R"(fused nests from test.c:7: out\[9\])");
}

} // namespace
} // namespace sites
