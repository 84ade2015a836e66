// A device that fails, and memory that is short. These need the emulator's controls.
#include "backend/emulator/emulator.h"
#include "fixture.h"
#include "memory/heap.h"

namespace sites {
namespace {

using looplift::emulator::controls;

class Failure : public RuntimeTest {
protected:
  Failure() { emptyPool(); }
  ~Failure() override { controls.allocationsBeforeFailure = -1; }

  static void emptyPool() { looplift::instance<looplift::Heap>().trim(); }

  /// Growth, snapshots, a reduction and a scatter: every kind of allocation.
  void runEveryKind() {
    resetArena(1 << 13);
    emptyPool();
    Field a = field(4, 4, 30);
    Field b = field(4, 4, 30);
    run({a.path(), {1, 2}, {1, 2}, {1, 28}, b.path(), 1, 1});
    run({a.path(), {0, 3}, {0, 3}, {0, 29}});
    Sweep doubtful{b.path(), {0, 3}, {0, 3}, {0, 29}};
    doubtful.fringe = 1;
    run(doubtful);
    const std::vector<double> values{1, 2, 3};
    const std::vector<int> rows{1, -1, 1};
    std::vector<float> cells(2);
    EXPECT_EQ(sum(site, values.data(), 3, {32}).sum, 6);
    scatter(site, cells.data(), 2, rows.data(), values.data(), 3);
    looplift_read(&cells[1], sizeof(float));
    EXPECT_EQ(cells[1], 4);
    expectAllCurrent();
  }
};

TEST_F(Failure, AnyOneAllocationMayFail) {
  int position = 0;
  for (; controls.allocationsBeforeFailure < 0; ++position) {
    controls.allocationsBeforeFailure = position;
    runEveryKind();
  }
  EXPECT_GT(position, 8);
}

TEST_F(Failure, OtherMirrorsMakeRoomAndTooLargeAnArrayStaysOnTheHost) {
  const std::size_t before = controls.bytesHeld;
  settings.memoryLimit = before + 10000;
  Cell *cells = allocate(6000);
  for (std::ptrdiff_t step = 0; step < 6; ++step) {
    EXPECT_TRUE(run({{cells + step % 2 * 4000}, 0, 0, {0, 1999}}));
    EXPECT_LE(controls.bytesHeld, settings.memoryLimit + 256);
  }
  EXPECT_FALSE(run({{cells}, 0, 0, {0, 5999}}));
  EXPECT_EQ(hostReason(), "device-memory");
  expectAllCurrent();
}

TEST_F(Failure, ScratchArraysComeFromThePool) {
  const std::size_t before = controls.allocations;
  for (int step = 0; step < 50; ++step) {
    std::vector<Cell> scratch(1000);
    ASSERT_TRUE(sweep(site, {{scratch.data()}, 0, 0, {0, 999}}));
  }
  EXPECT_EQ(controls.allocations - before, 1);
}

TEST_F(Failure, PaddingStaysWithinItsBound) {
  const auto bytesForRowsOf = [&](int length) {
    resetArena(1 << 17);
    emptyPool();
    const std::size_t before = controls.bytesHeld;
    Field a = field(20, 20, length);
    EXPECT_TRUE(run({a.path(), {0, 19}, {0, 19}, {0, length - 1}}));
    return controls.bytesHeld - before;
  };
  for (const int length : {6, 37, 71, 320})
    EXPECT_LE(bytesForRowsOf(length), 1.2 * 400 * length * sizeof(Cell)) << length;
  // A short row may be a struct with a double in it, so 20 bytes take the room of 24.
  EXPECT_NEAR(bytesForRowsOf(5), bytesForRowsOf(6), 64);
}

TEST_F(Failure, KernelsForAnotherDeviceLeaveTheHostToRun) {
  const auto refused = [&] {
    controls.refusesKernels = true;
    Sweep loops{{allocate(10)}, 0, 0, {0, 9}};
    loops.overwrites = true;
    const bool launched = run(loops) || run(loops);
    looplift_read_all("test.c:1: all");
    _exit(!launched && arena == model ? 0 : 2);
  };
  EXPECT_EXIT(refused(), testing::ExitedWithCode(0), "^looplift: no GPU is usable[^\n]*\n$");
  settings.requireDevice = true;
  EXPECT_EXIT(refused(), testing::ExitedWithCode(1), "require, but no GPU is usable");
}

} // namespace
} // namespace sites
