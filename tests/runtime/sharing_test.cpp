// Memory that a party without guards can reach. The tests play that party, and take no guards.
#include "fixture.h"

namespace sites {
namespace {

using Shared = RuntimeTest;

TEST_F(Shared, ARangeIsCurrentAfterEachLaunchAndTheRestStays) {
  Cell *cells = allocate(100);
  const Sweep loops{{cells}, 0, 0, {0, 99}};
  run(loops);
  run(loops);
  looplift_share(cells + 10, 5 * sizeof(Cell));
  const Traffic traffic;
  for (Cell step = 0; step < 3; ++step) {
    EXPECT_EQ(cells[14], modelOf(cells + 14));
    cells[10] = modelOf(cells + 10) = step;
    ASSERT_TRUE(run(loops));
  }
  EXPECT_EQ(traffic.up(), sizeof(Cell) * 3 * 5);
  expectAllCurrent();
}

TEST_F(Shared, ATableIsWalkedAgain) {
  Field a = field(2, 3, 8);
  Cell *spare = allocate(8);
  looplift_share(static_cast<void *>(a.rows.data()), a.rows.size() * sizeof(Cell *));
  const Sweep loops{a.path(), {0, 1}, {0, 2}, {0, 7}};
  for (int step = 0; step < 3; ++step) {
    ASSERT_TRUE(run(loops));
    std::swap(a[1][1], spare);
  }
  expectAllCurrent();
}

TEST_F(Shared, AStoreDuringALaunchIsKept) {
  Cell *cells = allocate(10);
  looplift_share(cells, 10 * sizeof(Cell));
  {
    looplift::Launch launch(site);
    launch.weigh({});
    launch.array("cells", cells, 4, {}).touch(looplift::Write, looplift::Certain, {}, {0, 39});
    ASSERT_TRUE(launch.bind());
    cells[3] = 77;
    launch.finish();
  }
  EXPECT_EQ(cells[3], 77);
}

TEST_F(Shared, SharingEndsWithTheBlock) {
  auto *cells = static_cast<Cell *>(std::calloc(100, sizeof(Cell)));
  looplift_share(cells, 100 * sizeof(Cell));
  cells = static_cast<Cell *>(std::realloc(cells, 100 * sizeof(Cell)));
  const Traffic traffic;
  EXPECT_TRUE(sweep(site, {{cells}, 0, 0, {0, 99}}));
  EXPECT_EQ(traffic.down(), 0);
  std::free(cells);
}

TEST_F(Shared, AllMemoryLeavesNothingResident) {
  Field a = field(2, 3, 8);
  const Sweep loops{a.path(), {0, 1}, {0, 2}, {0, 7}};
  run(loops);
  looplift_share_all();
  for (Cell step = 0; step < 3; ++step) {
    EXPECT_EQ(looplift_resident, 0);
    EXPECT_TRUE(arena == model);
    a[1][2][3] = modelOf(&a[1][2][3]) = step;
    EXPECT_TRUE(run(loops));
  }
  looplift_lull = looplift_plain_lull;
  EXPECT_FALSE(run(loops));
  looplift_lull = looplift_no_lull;
  EXPECT_TRUE(arena == model);
}

} // namespace
} // namespace sites
