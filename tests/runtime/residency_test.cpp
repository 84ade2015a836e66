// What moves, and what does not.
#include "fixture.h"

namespace sites {
namespace {

constexpr int ni = 6, nj = 5, nk = 40;
constexpr std::size_t fieldBytes = sizeof(Cell) * ni * nj * nk;

class Residency : public RuntimeTest {
protected:
  static Sweep whole(Field &out) { return {out.path(), {0, ni - 1}, {0, nj - 1}, {0, nk - 1}}; }
  static Sweep interior(Field &out) { return {out.path(), {1, ni - 2}, {1, nj - 2}, {1, nk - 2}}; }

  Field a = field(ni, nj, nk);
  Field b = field(ni, nj, nk);
  Traffic traffic;
};

TEST_F(Residency, SwappedBuffersMoveOnce) {
  for (int step = 0; step < 10; ++step) {
    Sweep loops = whole(step % 2 == 0 ? a : b);
    loops.in = (step % 2 == 0 ? b : a).path();
    ASSERT_TRUE(run(loops));
  }
  EXPECT_EQ(traffic.both(), 2 * fieldBytes);
  expectAllCurrent();
  EXPECT_EQ(traffic.down(), 2 * fieldBytes);
}

TEST_F(Residency, OverwrittenCellsAreNotUploaded) {
  Sweep loops = interior(a);
  loops.overwrites = true;
  ASSERT_TRUE(run(loops));
  EXPECT_EQ(traffic.up(), 0);
  expectAllCurrent();
}

TEST_F(Residency, SourceAndProbeMoveOneCellEach) {
  run(whole(a));
  const Traffic steps;
  for (int step = 0; step < 20; ++step) {
    store(&a[2][3][4], step);
    expectCurrent(&a[4][1][9]);
    ASSERT_TRUE(run(whole(a)));
  }
  EXPECT_EQ(steps.both(), sizeof(Cell) * 20 * 3);
}

TEST_F(Residency, AGrowingTraceMovesNothing) {
  Cell *trace = allocate(5000);
  for (int step = 0; step < 5000; ++step) {
    Sweep loops{{trace}, 0, 0, step};
    loops.overwrites = true;
    ASSERT_TRUE(run(loops));
  }
  EXPECT_EQ(traffic.both(), 0);
  expectAllCurrent();
  EXPECT_EQ(traffic.both(), 5000 * sizeof(Cell));
}

TEST_F(Residency, BoxesOfOneArrayMergeOnTheDevice) {
  for (int step = 0; step < 3; ++step) {
    ASSERT_TRUE(run({a.path(), 0, {0, nj - 1}, {0, nk - 1}}));
    ASSERT_TRUE(run({a.path(), {0, ni - 1}, {0, nj - 1}, nk - 1}));
    ASSERT_TRUE(run(interior(a)));
    ASSERT_TRUE(run(whole(a)));
  }
  EXPECT_EQ(traffic.both(), fieldBytes);
  expectAllCurrent();
}

TEST_F(Residency, PartsOfAnArrayShareItsMirror) {
  for (int step = 0; step < 3; ++step) {
    ASSERT_TRUE(run({{a[0], 1}, 0, {0, nj - 1}, {0, nk - 1}}));
    ASSERT_TRUE(run(interior(a)));
    ASSERT_TRUE(run({{a[3], 1}, 0, {0, nj - 1}, {0, nk - 1}}));
    ASSERT_TRUE(run({{a[2][2] + 1}, 0, 0, {-1, nk - 2}}));
    ASSERT_TRUE(run({{a.planes.data() + 1, 2}, {-1, ni - 2}, {0, nj - 1}, {0, nk - 1}}));
  }
  EXPECT_EQ(traffic.both(), fieldBytes);
  expectAllCurrent();
}

TEST_F(Residency, ATableOverABlockSharesItsMirror) {
  Field over = field(ni, nj, nk, 0);
  for (int step = 0; step < 3; ++step) {
    ASSERT_TRUE(run(interior(over)));
    ASSERT_TRUE(run({{over[0][0]}, 0, 0, {0, ni * nj * nk - 1}}));
  }
  EXPECT_EQ(traffic.both(), fieldBytes);
  expectAllCurrent();
}

TEST_F(Residency, SwappedRowsStayOnTheDevice) {
  run(whole(a));
  looplift_write(a.rows.data(), a.rows.size() * sizeof(Cell *));
  std::swap(a[1][2], a[4][0]);
  Sweep loops = whole(b);
  loops.in = a.path();
  ASSERT_TRUE(run(loops));
  EXPECT_EQ(traffic.down(), 0);
  expectAllCurrent();
}

TEST_F(Residency, SequentialReadsFetchAheadInFewCopies) {
  run(whole(a));
  statistics().copies.clear();
  for (Cell *row : a.rows)
    for (int k = 0; k < nk; ++k)
      expectCurrent(row + k);
  EXPECT_LE(statistics().copies["host code using 'out'"].copies, 16);
  EXPECT_EQ(traffic.down(), fieldBytes);
}

TEST_F(Residency, AFollowerGoesWhereItsDataIs) {
  Site follower{Site::Follower, &nest, 1};
  run(whole(b));
  EXPECT_FALSE(run(follower, whole(a)));
  EXPECT_TRUE(run(follower, whole(b)));
  expectAllCurrent();
}

TEST_F(Residency, AHostNestFetchesOnlyItsFootprint) {
  Site hostOnly{Site::HostOnly, &nest, 1, "dependence"};
  run(whole(a));
  EXPECT_FALSE(run(hostOnly, {a.path(), 2, {0, nj - 1}, {0, nk - 1}}));
  EXPECT_EQ(traffic.down(), fieldBytes / ni);
  EXPECT_EQ(hostReason(), "dependence");
  run(whole(a));
  expectAllCurrent();
}

TEST_F(Residency, AnEnclosingSiteThatDeclinesMovesNothing) {
  Site enclosing{Site::Enclosing, &nest, 1};
  run(whole(a));
  Sweep loops = interior(a);
  loops.in = a.path();
  loops.dk = 1;
  EXPECT_FALSE(sweep(enclosing, loops));
  EXPECT_EQ(traffic.down(), 0);
}

TEST_F(Residency, LargeArraysOfRowsSurviveTheRoundTrip) {
  resetArena(std::size_t{15} << 20);
  Field big = field(130, 130, 333, 3);
  Field other = field(130, 130, 333, 1);
  Cell *flat = allocate(3 << 20) + 1;
  ASSERT_TRUE(run({big.path(), {0, 129}, {0, 128}, {1, 330}, other.path(), 1, 2}));
  ASSERT_TRUE(run({big.path(), {0, 129}, {0, 129}, {0, 332}}));
  Sweep doubtful{other.path(), {0, 129}, {0, 129}, {1, 331}};
  doubtful.fringe = 1;
  ASSERT_TRUE(run(doubtful));
  ASSERT_TRUE(run({{flat}, 0, 0, {0, (3 << 20) - 2}}));
  expectAllCurrent();
}

} // namespace
} // namespace sites
