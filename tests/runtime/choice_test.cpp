// Where `auto` runs a site, on a mock machine with a slow GPU.
#include "cost/counted_choice.h"
#include "mock_machine.h"
#include "support/settings.h"

#include <gmock/gmock.h>

#include <cmath>
#include <deque>
#include <random>

namespace mock {
namespace {

using looplift::CountedChoice;
using looplift::Work;
using testing::AllOf;
using testing::Gt;
using testing::Lt;

/// A stencil that takes the host so long. The count makes it five times quicker than that.
Nest stencil(Field &field, double seconds) {
  return {&field, {seconds / 0.3e-9, field.bytes / 8, field.bytes}, seconds};
}

class Choice : public testing::Test {
protected:
  void expectNoSlower() const { EXPECT_LT(machine.seconds(), (1.05 * machine.plain) + 0.5); }
  /// A loop that a flag ends.
  static void repeat(int trips, const std::function<void()> &step) {
    for (int trip = 0; trip < trips; ++trip)
      step();
  }

  Machine machine;
  Field u{8e6};
  Field v{8e6};
};

TEST_F(Choice, AShortRunNeverStartsTheDevice) {
  Nest nest = stencil(u, 2e-3);
  machine.loop(110, [&] { machine.run(nest); });
  EXPECT_FALSE(machine.hasStartedDevice());
}

TEST_F(Choice, ALongRunLosesLittleToTheHost) {
  for (const double step : {1e-4, 1e-2, 0.2, 1.0}) {
    Machine fresh;
    Field field{step * 4e8};
    Nest nest = stencil(field, step);
    fresh.loop(static_cast<int>(20 / step), [&] { fresh.run(nest); });
    EXPECT_LT(nest.hostRuns * step, 0.5) << step;
  }
}

TEST_F(Choice, ALargeTeamTriesTheDeviceAndKeepsItOnlyIfItWins) {
  looplift::estimate::setTeam(16);
  for (const double onDevice : {0.5e-3, 20e-3}) {
    Machine fresh;
    Field field{8e6};
    // A small card would take 8 ms.
    Nest nest{&field, {2e9, 1e6, field.bytes}, 5e-3, onDevice};
    nest.work.team = true;
    fresh.loop(2000, [&] { fresh.run(nest); });
    EXPECT_EQ(nest.deviceRuns > nest.hostRuns, onDevice < nest.onHost) << onDevice;
    EXPECT_LT(fresh.seconds(), (1.05 * fresh.plain) + 0.5) << onDevice;
  }
  looplift::estimate::setTeam(0);
}

TEST_F(Choice, ATeamsOnlyRunGoesAtOnceIfItIsNoShortOneAtItsBest) {
  looplift::estimate::setTeam(16);
  for (const double atBest : {0.2, 0.4}) {
    Machine fresh;
    Field field{8e6};
    Nest nest{&field, {16 * atBest / 0.06e-9, 1e6, field.bytes}, 2 * atBest};
    nest.work.team = true;
    fresh.run(nest);
    EXPECT_EQ(nest.deviceRuns, atBest > 0.25 ? 1 : 0) << atBest;
    EXPECT_LT(fresh.seconds(), (1.05 * fresh.plain) + 0.5) << atBest;
  }
  looplift::estimate::setTeam(0);
}

TEST_F(Choice, ThreadsThatRunOneSiteWouldTakeTurnsOnTheDevice) {
  // The device is five times as quick as one core.
  Nest nest{&u, {1e7, 256, 1e4}, 2e-3};
  std::deque<Machine> others(15);
  for (Machine &other : others)
    other.run(nest);
  machine.loop(2000, [&] { machine.run(nest); });
  EXPECT_EQ(nest.deviceRuns, 0);
  others.clear();
  machine.loop(2000, [&] { machine.run(nest); });
  EXPECT_GT(nest.deviceRuns, 1000);
}

TEST_F(Choice, HugeWorkGoesAtOnce) {
  Nest nest = stencil(u, 10);
  machine.run(nest);
  EXPECT_EQ(nest.deviceRuns, 1);
}

TEST_F(Choice, HugeWorkWithFewThreadsIsFirstTimedOnTheHost) {
  Nest nest{&u, {1e11, 256, 8e6}, 2};
  machine.loop(8, [&] { machine.run(nest); });
  EXPECT_EQ(nest.deviceRuns, 0);
}

TEST_F(Choice, ASlowFirstRunAloneStartsNoTrial) {
  Nest large{&u, {1e10, 256, 8e6}, 0.6};
  Nest small{&v, {1e7, 256, 2e4}, 5e-3};
  machine.loop(800, [&] {
    machine.run(large);
    machine.run(small);
    large.onHost = 0.2;
    small.onHost = 2e-4;
  });
  EXPECT_EQ(large.deviceRuns + small.deviceRuns, 0);
}

TEST_F(Choice, HugeWorkThatItsInspectorRepeatsStays) {
  Nest nest = stencil(u, 10);
  nest.work.inspected = nest.work.operations;
  nest.inspection = 10;
  machine.run(nest);
  EXPECT_EQ(nest.deviceRuns, 0);
}

TEST_F(Choice, TheClockFindsWorkThatWasNotCounted) {
  Field image{1e5};
  Nest nest{&image, {5e6, 25600, 1e5}, 0.1, 2e-3};
  repeat(100, [&] { machine.run(nest); });
  EXPECT_LT(machine.seconds(), 1.2);
}

TEST_F(Choice, ASerialNestStaysAndIsSeldomHeardOf) {
  Nest nest{&u, {1e8, 1, 1e5}, 0.05};
  machine.loop(200, [&] { machine.run(nest); });
  EXPECT_FALSE(machine.hasStartedDevice());
  EXPECT_GT(nest.unheardRuns, 130);
  Nest next = stencil(u, 0.01);
  machine.loop(2000, [&] { machine.run(next); });
  EXPECT_LT(next.hostRuns, 90);
}

TEST_F(Choice, RanksThatShareADeviceNeedLongerNests) {
  looplift::settings.ranksOfDevice = 8;
  Field strip{2e6};
  Nest brief = stencil(strip, 1e-4);
  Nest lasting = stencil(u, 0.02);
  machine.loop(100000, [&] { machine.run(brief); });
  EXPECT_FALSE(machine.hasStartedDevice());
  machine.loop(1000, [&] { machine.run(lasting); });
  EXPECT_GT(lasting.deviceRuns, 900);
  looplift::settings.ranksOfDevice = 1;
}

TEST_F(Choice, AKernelThatLosesIsLeftOutAndTheOthersStay) {
  Nest winner = stencil(u, 0.02);
  Nest loser = stencil(v, 0.01);
  loser.onDevice = 0.03;
  machine.loop(1000, [&] {
    machine.run(winner);
    machine.run(loser);
  });
  EXPECT_GT(winner.deviceRuns, 970);
  EXPECT_THAT(loser.deviceRuns, AllOf(Gt(1), Lt(20)));
}

TEST_F(Choice, ANestThatUploadsInEveryStepIsLeftOutAndTheOthersStay) {
  Nest winner = stencil(u, 0.02);
  Nest loser = stencil(v, 1e-3);
  machine.loop(1000, [&] {
    machine.run(winner);
    machine.run(loser);
    machine.change(v, 1e-3);
  });
  EXPECT_GT(winner.deviceRuns, 970);
  EXPECT_LT(loser.deviceRuns, 100);
}

TEST_F(Choice, ASlowKernelBetweenQuickOnesFollowsItsData) {
  Nest winner = stencil(u, 0.02);
  Nest wall{&u, {1e5, 1e3, 8e6}, 1e-4, 2e-4};
  machine.loop(1000, [&] {
    machine.run(winner);
    machine.run(wall);
  });
  EXPECT_GT(wall.deviceRuns, 970);
}

TEST_F(Choice, AFewCellsFromAllOverAFieldDoNotFetchIt) {
  Field large{5e8};
  Nest winner = stencil(large, 1);
  Nest probes{&large, {2e4, 1e3, 16e3}, 2e-5, 2e-4};
  machine.loop(20, [&] {
    machine.run(winner);
    machine.run(probes);
  });
  EXPECT_EQ(probes.hostRuns, winner.hostRuns);
  EXPECT_GT(probes.deviceRuns, 17);
}

TEST_F(Choice, CopiesInEveryStepSendTheWorkBack) {
  Nest nest = stencil(u, 1.5e-3);
  machine.loop(10000, [&] {
    machine.run(nest);
    machine.change(u, 5e-4);
  });
  EXPECT_GT(nest.deviceRuns, 0);
  expectNoSlower();
}

TEST_F(Choice, OneLongPauseOnTheHostHidesNoCopies) {
  Field large{3e8};
  Nest nest = stencil(large, 0.06);
  nest.work.bytes = 8e6;
  int step = 0;
  machine.loop(400, [&] {
    machine.run(nest);
    machine.change(large, step++ == 1 ? 2 : 1e-3);
  });
  EXPECT_GT(nest.deviceRuns, 0);
  expectNoSlower();
}

TEST_F(Choice, DearGuardsEndResidency) {
  for (const double step : {1e-3, 0.1, 1.0}) {
    Machine fresh;
    Field field{8e6};
    Field other{8e6};
    Nest nest = stencil(field, 0.3 * step);
    fresh.loop(static_cast<int>(20 / step), [&] {
      fresh.run(nest);
      fresh.change(other, 0.7 * step, 22);
    });
    EXPECT_GT(nest.deviceRuns, 0) << step;
    EXPECT_LT(fresh.seconds(), (1.05 * fresh.plain) + 0.5) << step;
  }
}

TEST_F(Choice, HostCodeThatTakesMostOfAStepIsNoLoss) {
  Nest nest = stencil(u, 4e-3);
  machine.loop(2000, [&] {
    machine.run(nest);
    machine.change(v, 6e-3);
  });
  EXPECT_GT(nest.deviceRuns, 1900);
}

TEST_F(Choice, RareOutputAndPausesAreNoLoss) {
  Nest nest = stencil(u, 0.01);
  int step = 0;
  machine.loop(5000, [&] {
    machine.run(nest);
    if (++step % 100 == 0)
      machine.change(u, 0.5);
    if (step == 150) {
      machine.pass(1000);
      machine.change(u, 0);
    }
  });
  EXPECT_GT(nest.deviceRuns, 4900);
}

TEST_F(Choice, SetUpAfterALaunchDoesNotKeepTheTimeLoopOnTheHost) {
  Nest fill = stencil(u, 3);
  Nest nest = stencil(u, 0.01);
  machine.run(fill);
  machine.change(u, 5);
  machine.loop(2000, [&] { machine.run(nest); });
  EXPECT_EQ(fill.deviceRuns, 1);
  EXPECT_LT(nest.hostRuns, 10);
}

TEST_F(Choice, TheFirstInspectionOfEachListIsNoLoss) {
  Nest nest = stencil(u, 3e-3);
  nest.lists = 10;
  nest.firstInspection = 0.05;
  machine.loop(150, [&] { repeat(10, [&] { machine.run(nest); }); });
  EXPECT_LT(nest.hostRuns, 200);
  EXPECT_LT(machine.seconds(), 1.5);
}

TEST_F(Choice, LearningCapacitiesIsNoLoss) {
  Nest nest = stencil(u, 0.1);
  nest.learning = 1;
  repeat(50, [&] { machine.run(nest); });
  EXPECT_LT(nest.hostRuns, 10);
}

TEST_F(Choice, InspectionsInVainAreRare) {
  Nest nest = stencil(u, 0.05);
  nest.inspection = 0.04;
  nest.fails = true;
  machine.loop(400, [&] { machine.run(nest); });
  expectNoSlower();
}

TEST_F(Choice, WorkLeavesABusyDeviceAndComesBack) {
  Nest nest = stencil(u, 1e-3);
  const auto launchesOf = [&](int trips) {
    nest.deviceRuns = 0;
    repeat(trips, [&] { machine.run(nest); });
    return nest.deviceRuns;
  };
  EXPECT_GT(launchesOf(10000), 9000);
  machine.contention = 100;
  EXPECT_LT(launchesOf(30000), 5000);
  machine.contention = 1;
  launchesOf(20000);
  EXPECT_GT(launchesOf(10000), 9000);
}

TEST_F(Choice, WorkInsideAnEnclosingSiteCountsOnce) {
  Nest outer = stencil(u, 2e-3);
  Nest inner = stencil(u, 1e-3);
  outer.site.kind = Site::Enclosing;
  const auto step = [&] { machine.run(outer, [&] { repeat(2, [&] { machine.run(inner); }); }); };
  repeat(110, step);
  EXPECT_FALSE(machine.hasStartedDevice());
  repeat(1000, step);
  EXPECT_GT(outer.deviceRuns, 700);
}

TEST_F(Choice, SitesThatPromiseNothingAreSeldomWeighedWithinAnother) {
  Nest outer{&u, {1e7, 64, 1e4}, 2e-4};
  Nest inner{&u, {1e4, 64, 1e3}, 2e-7};
  outer.site.kind = Site::Enclosing;
  int weighed = 0;
  machine.loop(1000, [&] {
    machine.run(outer, [&] {
      if (machine.choice.standsForAll()) {
        machine.pass(outer.onHost);
        return;
      }
      ++weighed;
      repeat(1000, [&] { machine.run(inner); });
    });
  });
  EXPECT_THAT(weighed, AllOf(Gt(1), Lt(20)));
}

TEST_F(Choice, SitesWithinOneThatCannotLaunchAreTimedByThemselves) {
  Nest outer = stencil(u, 4e-3);
  Nest inner = stencil(u, 2e-3);
  outer.site.kind = Site::Enclosing;
  outer.fails = true;
  machine.loop(2000, [&] { machine.run(outer, [&] { repeat(2, [&] { machine.run(inner); }); }); });
  EXPECT_GT(inner.deviceRuns, 3700);
}

TEST_F(Choice, NoRandomProgramIsSlowerThanItsPlainBuild) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    std::mt19937 random(seed);
    const auto between = [&](double low, double high) {
      return low * std::pow(high / low, std::uniform_real_distribution()(random));
    };
    Machine fresh;
    std::deque<Field> fields;
    std::deque<Nest> nests;
    std::vector<std::function<void()>> parts;
    const double scale = between(1e-4, 0.03);
    double step = 0;
    for (unsigned part = 0, count = 1 + (random() % 12); part < count; ++part) {
      if (fields.empty() || random() % 3 == 0)
        fields.push_back({scale * between(1e8, 4e9)});
      Field &field = fields[random() % fields.size()];
      const double seconds = scale * between(0.2, 3);
      step += seconds;
      if (random() % 3 == 0) {
        parts.emplace_back([&, seconds, slowdown = between(1, 20), at = &field] {
          fresh.change(*at, seconds, slowdown);
        });
        continue;
      }
      Nest &nest = nests.emplace_back(stencil(field, seconds));
      nest.onDevice = seconds * between(0.01, 4);
      nest.inspection = random() % 5 == 0 ? seconds * between(0.1, 1) : 0;
      parts.emplace_back([&fresh, &nest] { fresh.run(nest); });
    }
    fresh.loop(static_cast<int>(between(2, 40) / step), [&] {
      for (const auto &part : parts)
        part();
    });
    EXPECT_LT(fresh.seconds(), (1.05 * fresh.plain) + 0.5) << "seed " << seed;
  }
}

/// Trips on the host of `do ... while (valueAfter(trip) > 1e-6 && trip < most)`, or -1 if that is
/// all.
int tripsBeforeStart(double (*valueAfter)(int), int most) {
  Machine machine;
  Field field{8e6};
  Nest nest = stencil(field, 1.3e-3);
  int trip = 0;
  for (bool goesOn = true; goesOn && !machine.hasStartedDevice();) {
    machine.run(nest);
    const double value = valueAfter(++trip);
    machine.choice.foresight.report(0, 2, looplift_upper, value);
    machine.choice.foresight.report(0, 2, looplift_lower, 1e-6);
    machine.choice.foresight.report(1, 2, looplift_lower, trip);
    machine.choice.foresight.report(1, 2, looplift_upper, most);
    goesOn = value > 1e-6 && trip < most;
  }
  return machine.hasStartedDevice() ? trip : -1;
}

TEST(Foresight, SlowConvergenceIsForeseenUnlessAnotherTestEndsTheLoop) {
  const auto slowly = [](int trip) { return 1.0 / trip; };
  EXPECT_THAT(tripsBeforeStart(slowly, 100000), AllOf(Gt(20), Lt(70)));
  EXPECT_EQ(tripsBeforeStart(slowly, 150), -1);
  EXPECT_EQ(tripsBeforeStart([](int trip) { return std::pow(0.9, trip); }, 100000), -1);
  const auto stallsThenDrops = [](int trip) { return trip < 20 ? 2 - std::sqrt(trip) / 1e6 : 0; };
  EXPECT_EQ(tripsBeforeStart(stallsThenDrops, 100000), -1);
}

TEST(Foresight, ALongLoopIsForeseenFromItsSteadyTrips) {
  const auto tripsOnHost = [](int trips, int every) {
    looplift::Foresight foresight;
    for (int trip = 0; trip < trips; ++trip) {
      foresight.report(12, 1, looplift_counter, trip);
      foresight.report(12, 1, looplift_upper, trips);
      if (trip % every != 0)
        continue;
      if (foresight.gainAhead(1e-3) > 0.4)
        return trip;
      foresight.add(1e-3);
    }
    return trips;
  };
  EXPECT_EQ(tripsOnHost(1000, 1), 2);
  EXPECT_EQ(tripsOnHost(150, 1), 150);
  EXPECT_EQ(tripsOnHost(1000, 100), 1000);
}

TEST(Foresight, ALargeNestIsExpectedInEveryTripOfACountedLoop) {
  const auto ahead = [](double gain, std::initializer_list<int> counters, int limit) {
    looplift::Foresight foresight;
    for (const int counter : counters) {
      foresight.report(0, 1, looplift_counter, counter);
      foresight.report(0, 1, looplift_upper, limit);
    }
    return foresight.gainAhead(gain);
  };
  EXPECT_DOUBLE_EQ(ahead(0.02, {0}, 1001), 20);
  EXPECT_EQ(ahead(0.02, {0, 1}, 1001), 0);
  EXPECT_EQ(ahead(0.001, {0}, 1001), 0);
}

constexpr double inexact = 1e-4;

int runsBeforeDevice(const Work &work, const std::function<void(CountedChoice &)> &between = {}) {
  constexpr int most = 10000;
  const Site site{Site::Single, {"mock.c", 1, 1}, nullptr, inexact};
  CountedChoice choice;
  int runs = 0;
  for (; runs < most && choice.weigh(site, work) != Side::Device; ++runs)
    if (between)
      between(choice);
  return runs < most ? runs : -1;
}

TEST(CountedChoice, IsForSitesWhoseResultsDependOnTheSide) {
  const auto needs = [](double tolerance) {
    return looplift::needsCountedChoice({Site::Single, {"mock.c", 1, 1}, nullptr, tolerance}, {});
  };
  EXPECT_TRUE(needs(inexact));
  EXPECT_FALSE(needs(0));
  EXPECT_FALSE(needs(-inexact));
}

TEST(CountedChoice, ANestMustPayForItsCopiesButASumNeedNot) {
  EXPECT_THAT(runsBeforeDevice({2e8, 1e6, 8e6}), AllOf(Gt(20), Lt(60)));
  Work light{1.6e7, 1e6, 8e6};
  EXPECT_EQ(runsBeforeDevice(light), -1);
  light.reorders = true;
  EXPECT_THAT(runsBeforeDevice(light), AllOf(Gt(200), Lt(400)));
}

TEST(CountedChoice, WorkInsideAnEnclosingSiteCountsOnce) {
  const Work work{2e8, 1e6, 8e6};
  const Site outer{Site::Enclosing, {"mock.c", 1, 1}, nullptr, inexact};
  EXPECT_NEAR(runsBeforeDevice(work, [&](CountedChoice &choice) { choice.weigh(outer, work); }),
              runsBeforeDevice(work), 1);
}

} // namespace
} // namespace mock
