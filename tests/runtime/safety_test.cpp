// Arrays that tempt a wrong answer or a fault.
#include "fixture.h"

#include <cfenv>
#include <sys/mman.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

namespace sites {
namespace {

using Safety = RuntimeTest;
using looplift::Launch;

TEST_F(Safety, OverlapIsJudgedByFootprints) {
  Cell *pool = allocate(200);
  ASSERT_TRUE(run({{pool}, 0, 0, {0, 199}}));
  EXPECT_TRUE(run({{pool}, 0, 0, {0, 99}, {pool + 100}}));
  EXPECT_FALSE(run({{pool}, 0, 0, {0, 99}, {pool + 99}}));
  EXPECT_EQ(hostReason(), "overlap");
  expectAllCurrent();
}

TEST_F(Safety, APageOfTheHeapThatIsProtectedCannotBeRead) {
  ASSERT_TRUE(run({{allocate(10)}, 0, 0, {0, 9}}));
  const std::size_t size = getpagesize();
  void *page = std::aligned_alloc(size, size);
  EXPECT_TRUE(Launch(site).isReadable(page, 8));
  mprotect(page, size, PROT_NONE);
  EXPECT_FALSE(Launch(site).isReadable(page, 8));
  mprotect(page, size, PROT_READ | PROT_WRITE);
  std::free(page);
}

TEST_F(Safety, ArraysThatMayCoincideShareTheirCells) {
  Cell *cells = allocate(100);
  Sweep loops{{cells}, 0, 0, {0, 99}, {cells}};
  loops.overwrites = true;
  loops.mayCoincide = true;
  EXPECT_TRUE(run(loops));
  loops.in.root = cells + 1;
  EXPECT_FALSE(run(loops));
  expectAllCurrent();
}

TEST_F(Safety, SharedRowsAreReadButNotWritten) {
  Field a = field(3, 6, 20);
  Field b = field(3, 6, 20);
  for (int i = 0; i < 3; ++i)
    a[i][5] = a[i][1];
  for (int step = 0; step < 3; ++step) {
    EXPECT_TRUE(run({b.path(), {0, 2}, {0, 5}, {0, 19}, a.path()}));
    EXPECT_TRUE(run({a.path(), {0, 2}, {0, 4}, {0, 19}, b.path()}));
  }
  EXPECT_FALSE(run({a.path(), {0, 2}, {0, 5}, {0, 19}}));
  expectAllCurrent();
}

TEST_F(Safety, RowsThatOnlySeemToOverlapAreInspected) {
  Field a = field(3, 6, 20);
  Sweep loops{a.path(), {0, 2}, {0, 5}, {0, 19}};
  loops.fringe = 8;
  loops.canInspect = true;
  EXPECT_TRUE(run(loops));
  EXPECT_TRUE(run(loops));
  expectAllCurrent();
}

TEST_F(Safety, AFringeIsNeverWrittenBack) {
  Cell *cells = allocate(50);
  Sweep loops{{cells}, 0, 0, {0, 49}};
  loops.fringe = 2;
  ASSERT_TRUE(run(loops));
  cells[50] = modelOf(cells + 50) = 77;
  expectAllCurrent();
}

TEST_F(Safety, APossibleBoxStopsAtPagesThatCannotBeRead) {
  const std::size_t page = sysconf(_SC_PAGESIZE);
  auto *map =
      static_cast<char *>(mmap(nullptr, 3 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  ASSERT_EQ(mprotect(map + page, page, PROT_READ | PROT_WRITE), 0);
  auto *cells = reinterpret_cast<Cell *>(map + page);
  const int count = static_cast<int>(page / sizeof(Cell));
  Sweep loops{{cells}, 0, 0, {0, count - 1}};
  loops.fringe = 100;
  EXPECT_TRUE(sweep(site, loops));
  looplift_read(cells, page);
  EXPECT_EQ(cells[count - 1], count);
  EXPECT_EQ(Launch(site).peek<int>(map), 0);
  EXPECT_EQ(Launch(site).peek<int>(cells + 1), 2);
  munmap(map, 3 * page);
}

TEST_F(Safety, ReadOnlyMemoryIsNotWrittenBack) {
  static const Cell constants[64] = {5};
  ASSERT_TRUE(storeAt(site, const_cast<Cell *>(constants), 64, 0));
  const Traffic traffic;
  looplift_read(constants, sizeof constants);
  EXPECT_EQ(traffic.down(), sizeof constants);
}

TEST_F(Safety, NullRowsMustBeOnlyPossible) {
  Field a = field(2, 2, 8);
  a[1][0] = nullptr;
  a.planes[0] = reinterpret_cast<Cell **>(0x123456789000);
  const auto binds = [&](looplift::Certainty certainty, void *root) {
    Launch launch(site);
    launch.weigh({});
    launch.array("a", root, 4, {{8, 0}, {8, 0}})
        .touch(looplift::Read, certainty, {1, {0, 1}}, {0, 31});
    launch.array("a", root, 4, {{8, 0}, {8, 0}})
        .touch(looplift::Read, looplift::Possible, {0, 1}, {0, 31});
    return launch.bind() && launch.finish();
  };
  EXPECT_TRUE(binds(looplift::Possible, a.planes.data()));
  EXPECT_TRUE(binds(looplift::Possible, nullptr));
  EXPECT_FALSE(binds(looplift::Certain, a.planes.data()));
  EXPECT_FALSE(binds(looplift::Certain, nullptr));
  EXPECT_EQ(hostReason(), "null-pointer");
}

TEST_F(Safety, AnArrayAtAnyAddressIsBound) {
  for (int offset = 0; offset < 16; ++offset) {
    char *root = reinterpret_cast<char *>(allocate(20)) + offset;
    Launch launch(site);
    launch.weigh({});
    launch.array("a", root, 8, {}).touch(looplift::Read, looplift::Certain, {}, {8, 39});
    EXPECT_TRUE(launch.bind() && launch.finish());
  }
}

TEST_F(Safety, ALaunchThatIsLeftUnfinishedSaysSo) {
  Launch(site).weigh({});
  EXPECT_EQ(hostReason(), "abandoned");
}

TEST_F(Safety, HostValuesInsideAFootprintDecline) {
  Cell *cells = allocate(20);
  const auto binds = [&](auto useValue) {
    Launch launch(site);
    useValue(launch);
    launch.weigh({});
    launch.array("cells", cells, 4, {}).touch(looplift::Write, looplift::Certain, {}, {0, 39});
    return launch.bind() && launch.finish();
  };
  EXPECT_TRUE(binds([&](Launch &launch) { launch.read<Cell>(cells + 10); }));
  EXPECT_FALSE(binds([&](Launch &launch) {
    for (int cell = 0; cell < 100; ++cell)
      launch.read<Cell>(cell == 99 ? cells + 9 : cells + 10);
  }));
  EXPECT_TRUE(binds([&](Launch &launch) { launch.willStore(cells + 10, 4); }));
  EXPECT_FALSE(binds([&](Launch &launch) { launch.willStore(cells + 9, 4); }));
}

TEST_F(Safety, AFreedBlockIsForgottenAndAMovedOneIsKept) {
  const Traffic traffic;
  for (Cell round = 0; round < 4; ++round) {
    std::vector<Cell> scratch(100, round);
    ASSERT_TRUE(sweep(site, {{scratch.data()}, 0, 0, {0, 99}}));
    looplift_read(scratch.data(), sizeof(Cell));
    EXPECT_EQ(scratch[0], 3 * round + 1);
  }
  EXPECT_EQ(traffic.down(), 4 * sizeof(Cell));
  auto *block = static_cast<Cell *>(std::calloc(100, sizeof(Cell)));
  sweep(site, {{block}, 0, 0, {0, 99}});
  auto *moved = static_cast<Cell *>(std::realloc(block, 1 << 20));
  EXPECT_EQ(moved[99], 100);
  sweep(site, {{moved}, 0, 0, {0, 99}});
  const Traffic afterwards;
  std::free(moved);
  looplift_read_all("test.c:1: all");
  EXPECT_EQ(afterwards.down(), 0);
}

TEST_F(Safety, RowsFreedOneByOneAreNeverWrittenBack) {
  std::vector<Cell *> rows(3000);
  for (Cell round = 0; round < 3; ++round) {
    for (Cell *&row : rows) {
      looplift_write(&row, sizeof row);
      row = static_cast<Cell *>(std::malloc(40));
      looplift_overwrite(row, 40);
      std::fill_n(row, 10, round);
    }
    ASSERT_TRUE(sweep(site, {{rows.data(), 1}, 0, {0, 2999}, {0, 9}}));
    looplift_read(rows.back(), sizeof(Cell));
    EXPECT_EQ(*rows.back(), 3 * round + 1);
    const Traffic traffic;
    for (std::size_t index = 0; index < rows.size(); ++index)
      std::free(rows[index * 7 % rows.size()]);
    looplift_read_all("test.c:1: all");
    EXPECT_EQ(traffic.down(), 0);
  }
}

TEST_F(Safety, ALocalStaysOnTheDeviceOnlyWhileItIsAnnounced) {
  Cell local[64] = {};
  ASSERT_TRUE(sweep(site, {{local}, 0, 0, {0, 63}}));
  EXPECT_EQ(local[63], 64);
  local[63] = 1;
  looplift_begin_local(local, sizeof local);
  const Traffic traffic;
  ASSERT_TRUE(sweep(site, {{local}, 0, 0, {0, 63}}));
  EXPECT_EQ(traffic.down(), 0);
  looplift_end_local(local, sizeof local, 1);
  EXPECT_EQ(local[63], 67);
}

TEST_F(Safety, ACallersLocalsOutliveTheScope) {
  Cell locals[2][64] = {};
  looplift_end_scope();
  looplift_begin_scope_in(locals[1]);
  const Traffic traffic;
  ASSERT_TRUE(sweep(site, {{locals[1]}, 0, 0, {0, 63}}));
  EXPECT_EQ(traffic.down(), 0);
  ASSERT_TRUE(sweep(site, {{locals[0]}, 0, 0, {0, 63}}));
  EXPECT_EQ(locals[0][63], 64);
  looplift_end_scope();
  EXPECT_EQ(locals[1][63], 64);
}

TEST_F(Safety, ReceivedBytesAndAKernelsOwnWritesBothSurvive) {
  Cell *cells = allocate(100);
  looplift_keep(cells + 40, 20 * sizeof(Cell), 1);
  Sweep loops{{cells}, 0, 0, {0, 49}};
  loops.fringe = 10;
  ASSERT_TRUE(run(loops));
  cells[55] = modelOf(cells + 55) = 9;
  looplift_guard_kept(1);
  ASSERT_TRUE(run({{cells}, 0, 0, {0, 99}}));
  expectAllCurrent();
}

TEST_F(Safety, NothingLaunchesOutsideAScopeOrInAnotherRoundingMode) {
  const Sweep loops{{allocate(10)}, 0, 0, {0, 9}};
  const int token = looplift_begin_unseen("test.c:1: qsort");
  EXPECT_FALSE(run(loops));
  EXPECT_EQ(hostReason(), "outside-scope");
  looplift_end_unseen(token);
  EXPECT_TRUE(run(loops));
  std::fesetround(FE_UPWARD);
  const bool launched = run(loops);
  std::fesetround(FE_TONEAREST);
  EXPECT_FALSE(launched);
  EXPECT_EQ(hostReason(), "rounding-mode");
  expectAllCurrent();
}

TEST_F(Safety, AForkedChildRunsOnTheHost) {
  const Sweep loops{{allocate(10)}, 0, 0, {0, 9}};
  run(loops);
  looplift_end_unseen(looplift_begin_unseen("test.c:1: fork"));
  const pid_t child = fork();
  if (child == 0)
    _exit(!run(loops) && arena == model ? 0 : 1);
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

TEST_F(Safety, ErrnoIsLeftAlone) {
  Sweep loops{{allocate(10)}, 0, 0, {0, 9}};
  loops.fringe = 1;
  errno = EDOM;
  run(loops);
  Launch(site).peek<int>(reinterpret_cast<void *>(0x123456789000));
  EXPECT_EQ(errno, EDOM);
}

using Threads = RuntimeTest;

TEST_F(Threads, RunOneSiteOnNeighbouringCells) {
  Cell *cells = allocate(400);
  Cell *shared = allocate(100);
  looplift_threads_ahead();
  std::vector<std::thread> threads;
  for (std::ptrdiff_t thread = 0; thread < 4; ++thread)
    threads.emplace_back([&, mine = cells + 100 * thread] {
      looplift_begin_scope();
      for (int step = 0; step < 200; ++step) {
        EXPECT_TRUE(run({{mine}, 0, 0, {0, 99}, {shared}}));
        store(mine + step % 100, step);
        expectCurrent(mine + 99);
        if (step % 70 == 0)
          looplift_end_unseen(looplift_begin_unseen("test.c:1: lock"));
      }
      looplift_end_scope();
    });
  for (std::thread &thread : threads)
    thread.join();
  expectAllCurrent();
}

TEST_F(Threads, AStoreThatLandsAfterAnotherThreadsLaunchIsKept) {
  Cell *cells = allocate(20);
  looplift_threads_ahead();
  looplift_write(cells + 10, sizeof(Cell));
  std::thread([&] {
    looplift_begin_scope();
    Sweep loops{{cells}, 0, 0, {0, 9}};
    loops.fringe = 2;
    run(loops);
  }).join();
  cells[10] = modelOf(cells + 10) = 5;
  EXPECT_TRUE(run({{cells}, 0, 0, {10, 19}}));
  expectAllCurrent();
}

} // namespace
} // namespace sites
