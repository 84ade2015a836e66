// The settings, what `auto` does to the data, and what the runtime reports.
#include "cost/counted_choice.h"
#include "cost/timed_choice.h"
#include "fixture.h"
#include "host/process.h"
#include "looplift/host/guards.h"
#include "looplift/launch/scalars.h"
#include "observe/reports.h"
#include "support/parallel.h"

#include <gmock/gmock.h>

namespace sites {
namespace {

using looplift::Work;
using testing::HasSubstr;

/// About a millisecond of the host's time, and about a second.
constexpr Work sweepOfAMillion{1.6e7, 1e6, 8e6, 1, false};
constexpr Work hugeSweep{2e10, 4e6, 1e8, 1, false};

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

/// Under `auto`, with a clock that moves only when it is read or told to.
class Auto : public RuntimeTest {
protected:
  Auto() {
    settings.offload = looplift::Offload::Auto;
    looplift::awaitDevice();
    time = 0;
    tick = 1e-4;
    looplift::timedChoice = looplift::TimedChoice([] { return time += tick; });
  }
  ~Auto() override {
    looplift::timedChoice.reset();
    looplift::timedChoice = looplift::TimedChoice();
    looplift::countedChoice = {};
    looplift_least_work = 0;
  }

  Sweep sweepOf(const Work &work) {
    Sweep loops{{allocate(10)}, 0, 0, {0, 9}};
    loops.work = work;
    return loops;
  }

  static inline double time = 0;
  static inline double tick = 0;
};

TEST_F(Auto, ATinySiteRunsWhereItsDataIs) {
  const Sweep heavy = sweepOf(hugeSweep);
  Sweep tiny = heavy;
  tiny.work = {100, 10, 80};
  EXPECT_FALSE(run(tiny));
  EXPECT_TRUE(run(heavy));
  EXPECT_TRUE(run(tiny));
  EXPECT_FALSE(run(sweepOf(tiny.work)));
  expectAllCurrent();
}

TEST_F(Auto, ManyBriefRunsNeedNotAskUntilTheNextLaunch) {
  settings.statisticsPath = nullptr;
  const Sweep tiny = sweepOf({100, 10, 80});
  run(sweepOf(hugeSweep));
  int runs = 0;
  for (; runs < 1000 && looplift_least_work == 0; ++runs)
    run(tiny);
  EXPECT_THAT(runs, testing::AllOf(testing::Gt(100), testing::Lt(1000)));
  run(sweepOf(hugeSweep));
  EXPECT_EQ(looplift_least_work, 0);
}

TEST_F(Auto, TheSitesWithinALoopThatWaitsForTheDeviceWaitWithIt) {
  Site enclosing{Site::Enclosing, &nest, 1};
  const Sweep huge = sweepOf(hugeSweep);
  looplift_host_only = looplift_period_allowed;
  EXPECT_FALSE(sweep(enclosing, sweepOf(sweepOfAMillion)));
  EXPECT_GE(looplift_host_only, looplift_counted_period);
  EXPECT_FALSE(run(huge));
  looplift_host_only = looplift_no_period;
  looplift_end_site(0);
  EXPECT_TRUE(run(huge));
  expectAllCurrent();
}

TEST_F(Auto, AGuardBringsEverythingBackOnceResidencyHasCostMoreThanItSaved) {
  const Sweep heavy = sweepOf(hugeSweep);
  const Cell *cells = heavy.out.row(0, 0);
  EXPECT_TRUE(run(heavy));
  expectCurrent(cells);
  EXPECT_TRUE(looplift_resident);
  tick = 100;
  expectCurrent(cells + 9);
  EXPECT_FALSE(looplift_resident);
  EXPECT_EQ(arena, model);
}

TEST_F(Auto, ASiteThatHasLostSaysSoUntilItIsForced) {
  const Sweep loops = sweepOf(hugeSweep);
  tick = 2;
  EXPECT_TRUE(run(loops));
  EXPECT_FALSE(run(loops));
  EXPECT_EQ(hostReason(), "slower-on-device");
  settings.offload = looplift::Offload::Always;
  EXPECT_TRUE(run(loops));
}

TEST_F(Auto, TheClockNeverMovesASiteWhoseResultsDependOnTheSide) {
  Site inexact{Site::Single, &nest, 1, nullptr, 1e-4};
  const Sweep heavy = sweepOf(hugeSweep);
  const Sweep light = sweepOf({1e5, 10, 80});
  EXPECT_TRUE(run(heavy));
  EXPECT_FALSE(run(inexact, light));
  Site follower{Site::Follower, &nest, 1, nullptr, 1e-4};
  EXPECT_FALSE(run(follower, heavy));
  EXPECT_TRUE(run(heavy));
  tick = 100;
  expectAllCurrent();
  EXPECT_FALSE(looplift::timedChoice.isInTrial());
  EXPECT_TRUE(run(inexact, heavy));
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
        "LOOPLIFT_THREADS", "LOOPLIFT_CHECK", "LOOPLIFT_PROFILE", "LOOPLIFT_RANDOM_CLOCK"})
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
  EXPECT_THAT(json, HasSubstr(R"({"cause": "a.c:9: plot", "count": 1, "bytes_to_device": 0, )"
                              R"("bytes_to_host": 160, "arrays": ["out"], "unseen": true, )"
                              R"("remedy": "say what 'plot')"));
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

TEST_F(Policy, ALongInspectionGivesWayToAGuess) {
  for (Work work : {sweepOfAMillion, hugeSweep}) {
    work.inspected = work.operations;
    Site fresh{Site::Enclosing, &nest, 1};
    looplift::Launch launch(fresh);
    launch.preferInspector();
    ASSERT_TRUE(launch.weigh(work));
    EXPECT_EQ(launch.boxesTooCoarse(), work.operations < hugeSweep.operations);
  }
}

TEST_F(Policy, ATeamsLoopThatItsCountDeclinesKeepsItsInnerNestsFromAsking) {
  settings.offload = looplift::Offload::Auto;
  Site inexact{Site::Enclosing, &nest, 1, nullptr, 1e-4};
  for (const bool team : {false, true}) {
    Work work = sweepOfAMillion;
    work.threads = 1;
    work.team = team;
    looplift_host_only = looplift_period_allowed;
    EXPECT_FALSE(looplift::Launch(inexact).weigh(work));
    EXPECT_EQ(looplift_host_only, team ? looplift_counted_period : looplift_period_allowed);
  }
  looplift_host_only = looplift_no_period;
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
    const int token = looplift_site_depth;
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
    const int token = looplift_site_depth;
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
