// What device.h gives a kernel: reductions, ordered scatters and barriers.
#include "fixture.h"

#include <numeric>

namespace sites {
namespace {

using Kernel = RuntimeTest;

TEST_F(Kernel, AReductionCountsEachThreadOnceInAFixedOrder) {
  std::vector<double> values(2'200'000);
  for (std::size_t index = 0; index < values.size(); ++index)
    values[index] = 1 / static_cast<double>(1 + index % 1013);
  const looplift::Extent blocks[] = {{32}, {16, 2, 3}, {1024}};
  for (const looplift::Extent &block : blocks)
    for (const std::int64_t count : {0, 1, 1000, block.x == 32 ? 2'200'000 : 30'000}) {
      const Total total = sum(site, values.data(), count, block);
      EXPECT_EQ(total.count, count);
      EXPECT_NEAR(total.sum, std::accumulate(values.data(), values.data() + count, 0.0), 1e-6);
      EXPECT_EQ(total.sum, sum(site, values.data(), count, block).sum);
    }
}

TEST_F(Kernel, AScatterAddsInSlotOrderAndFollowsItsIndices) {
  constexpr int count = 20000;
  std::vector<int> rows(count);
  std::vector<double> values(count);
  for (int slot = 0; slot < count; ++slot) {
    rows[slot] = slot * 7919 % 41 - 1;
    values[slot] = (slot % 5 == 0 ? 1e5 : -1.0) / (1 + slot % 13);
  }
  std::vector<float> cells(1000, 0.5F);
  std::vector<float> expected = cells;
  for (int round = 0; round < 3; ++round) {
    if (round == 2) {
      looplift_write(&rows[5], sizeof(int));
      rows[5] = 999;
    }
    ASSERT_TRUE(scatter(site, cells.data(), 1000, rows.data(), values.data(), count));
    for (int slot = 0; slot < count; ++slot)
      if (rows[slot] >= 0)
        expected[rows[slot]] = static_cast<float>(expected[rows[slot]] + values[slot]);
  }
  looplift_read(cells.data(), cells.size() * sizeof(float));
  EXPECT_EQ(cells, expected);
}

TEST_F(Kernel, BarriersHoldABlockTogether) {
  Cell *cells = allocate(192);
  ASSERT_TRUE(reverseRuns(site, cells, 3));
  for (int run = 0; run < 192; run += 64)
    std::reverse(&modelOf(cells + run), &modelOf(cells + run) + 64);
  expectAllCurrent();
}

TEST_F(Kernel, AFaultEndsTheProgramWithTheNestsName) {
  const auto stray = [&] {
    storeAt(site, allocate(4), 4, std::int64_t{1} << 40);
    looplift_wait();
  };
  EXPECT_EXIT(stray(), testing::ExitedWithCode(1), "device failed in the nest at test.c:7");
}

} // namespace
} // namespace sites
