// Graphs of launches, on a queue that notes what it is given.
#include "backend/batches.h"

#include <gtest/gtest.h>

#include <random>

namespace looplift::backend {
namespace {

/// A kernel's number, and its one argument.
using Made = std::pair<int, int>;

class MockQueue : public Queue {
public:
  void launch(const KernelCall &call) override {
    made.push_back(madeBy(call));
    clock += launchSeconds;
    ++launches;
  }
  bool build(std::span<const SavedCall> calls) override {
    nodes.clear();
    for (const SavedCall &saved : calls)
      nodes.push_back(madeBy(saved.call));
    ++builds;
    return canBuild;
  }
  void update(std::size_t node, const KernelCall &call) override {
    EXPECT_EQ(nodes.at(node).first, madeBy(call).first);
    nodes.at(node) = madeBy(call);
    ++updates;
  }
  void replay() override {
    made.insert(made.end(), nodes.begin(), nodes.end());
    clock += nodeSeconds * static_cast<double>(nodes.size());
  }
  void startWatch() override { started = clock; }
  void stopWatch() override { stopped = clock; }
  std::optional<double> readWatch() override {
    return ++looks % 2 == 0 ? std::optional(stopped - started) : std::nullopt;
  }

  std::vector<Made> made;
  double launchSeconds = 4e-6;
  double nodeSeconds = 1e-6;
  bool canBuild = true;
  std::size_t launches = 0, updates = 0, builds = 0;

private:
  static Made madeBy(const KernelCall &call) {
    return {*static_cast<const int *>(call.kernel), *static_cast<const int *>(call.arguments[0])};
  }

  std::vector<Made> nodes;
  double clock = 0, started = 0, stopped = 0;
  int looks = 0;
};

class Graphs : public testing::Test {
protected:
  static constexpr int manySteps = 20000;

  void launch(int kernel, int argument) {
    static constexpr int kernels[] = {0, 1, 2, 3};
    static constexpr unsigned size = sizeof argument;
    void *address = &argument;
    asked.emplace_back(kernel, argument);
    batches.launch({&kernels[kernel], {}, &address, &size, 1, nullptr, true});
  }
  /// Arrays that take turns, and a source that changes in every step.
  void step(int number) {
    launch(0, number % 2);
    launch(0, number % 3);
    launch(1, number);
  }
  void wait() {
    batches.interrupt();
    ASSERT_EQ(queue.made, asked);
    queue.made.clear();
    asked.clear();
  }
  void run(int stepsOfWait) {
    for (int number = 1; number <= manySteps; ++number) {
      step(number);
      ASSERT_LT(asked.size() - queue.made.size(), Batches::mostNodes);
      if (number % stepsOfWait == 0)
        wait();
    }
    wait();
  }

  MockQueue queue;
  Batches batches{queue};
  std::vector<Made> asked;
};

TEST_F(Graphs, StandInForRepeatedStepsAndUpdateOnlyWhatChanges) {
  run(manySteps);
  EXPECT_EQ(queue.builds, 1);
  EXPECT_LT(queue.launches, 1000);
  EXPECT_LE(queue.updates, manySteps);
}

TEST_F(Graphs, GoOnAfterEachOutput) {
  run(100);
  EXPECT_EQ(queue.builds, 1);
  EXPECT_LT(queue.launches, 3 * manySteps / 8);
}

TEST_F(Graphs, AreNotBuiltWhereTheHostOftenWaits) {
  run(10);
  EXPECT_EQ(queue.builds, 0);
}

TEST_F(Graphs, NeverHoldLongKernels) {
  queue.launchSeconds = 1e-4;
  run(manySteps);
  EXPECT_EQ(queue.builds, 0);
}

TEST_F(Graphs, AreTriedEverMoreRarelyWhereTheyLose) {
  queue.nodeSeconds = queue.launchSeconds;
  run(manySteps);
  EXPECT_LT(queue.builds, 10);
  EXPECT_GT(queue.launches, 3 * manySteps * 95 / 100);
}

TEST_F(Graphs, NeedNotBeAvailable) {
  queue.canBuild = false;
  run(manySteps);
  EXPECT_EQ(queue.launches, 3 * manySteps);
}

TEST_F(Graphs, KeepTheOrderWhateverComesBetween) {
  std::minstd_rand random(1);
  for (int number = 0; number < 10 * manySteps; ++number) {
    step(number);
    if (random() % 200 == 0)
      launch(static_cast<int>(random() % 4), number);
    if (random() % 300 == 0)
      wait();
    if (number / manySteps % 2 == 1)
      launch(2, 0);
  }
  wait();
  EXPECT_GT(queue.builds, 4);
}

} // namespace
} // namespace looplift::backend
