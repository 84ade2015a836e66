// Memory that a party without guards can reach. The tests play that party, and take no guards.
#include "fixture.h"

#include <memory_resource>
#include <sys/mman.h>
#include <sys/shm.h>
#include <thread>
#include <ucontext.h>
#include <unistd.h>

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
  void *block = std::calloc(100, sizeof(Cell));
  looplift_share(block, 100 * sizeof(Cell));
  auto *cells = static_cast<Cell *>(std::realloc(block, 100 * sizeof(Cell)));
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
  looplift_host_only = looplift_plain_period;
  EXPECT_FALSE(run(loops));
  looplift_host_only = looplift_no_period;
  EXPECT_TRUE(arena == model);
}

/// Pages of cells, and a file in memory to map.
class Mapped : public RuntimeTest {
protected:
  Mapped() { EXPECT_EQ(ftruncate(file, 2 * size), 0); }
  ~Mapped() override { close(file); }

  Cell *map(int flags, void *at = nullptr, off_t offset = 0) const {
    return static_cast<Cell *>(mmap(at, size, PROT_READ | PROT_WRITE, flags,
                                    (flags & MAP_ANONYMOUS) != 0 ? -1 : file, offset));
  }
  /// Makes each cell `3 * cell + 1 + index`.
  bool step(Cell *cells, Cell *added = nullptr) {
    return sweep(site, {{cells}, 0, 0, {0, 99}, {added}});
  }

  static constexpr int plain = MAP_PRIVATE | MAP_ANONYMOUS;
  off_t size = getpagesize();
  int file = memfd_create("cells", 0);
};

TEST_F(Mapped, AFileAndItsMappingAgreeAfterEachLaunch) {
  Cell *cells = map(MAP_SHARED);
  for (Cell round = 0; round < 3; ++round) {
    Cell first = round;
    ASSERT_EQ(pwrite(file, &first, sizeof first, 0), sizeof first);
    ASSERT_TRUE(step(cells));
    ASSERT_EQ(pread(file, &first, sizeof first, 0), sizeof first);
    EXPECT_EQ(first, 3 * round + 1);
  }
  munmap(cells, size);
}

TEST_F(Mapped, APrivateMappingFollowsItsFileAndOnlyTheHostWritesIt) {
  Cell *cells = map(MAP_PRIVATE);
  Cell *sums = map(plain);
  ASSERT_TRUE(step(sums, cells));
  const Cell first = 40;
  ASSERT_EQ(pwrite(file, &first, sizeof first, 0), sizeof first);
  ASSERT_TRUE(step(sums, cells));
  looplift_read(sums, sizeof *sums);
  EXPECT_EQ(sums[0], 44);
  EXPECT_FALSE(step(cells));
  EXPECT_EQ(hostReason(), "overlap");
  munmap(cells, size);
  munmap(sums, size);
}

TEST_F(Mapped, TheProgramsOwnDataStays) {
  static Cell cells[100] = {1};
  const Traffic traffic;
  ASSERT_TRUE(step(cells));
  EXPECT_EQ(traffic.down(), 0);
}

TEST_F(Mapped, AnAddressIsJudgedAgainWhenItsPagesAreReplaced) {
  Cell *cells = map(plain);
  ASSERT_TRUE(step(cells) && step(cells));
  ASSERT_EQ(map(MAP_SHARED | MAP_FIXED, cells), cells);
  ASSERT_TRUE(step(cells));
  EXPECT_EQ(cells[9], 10);
  ASSERT_EQ(map(plain | MAP_FIXED, cells), cells);
  const Traffic traffic;
  ASSERT_TRUE(step(cells));
  EXPECT_EQ(traffic.down(), 0);
  munmap(cells, size);
}

TEST_F(Mapped, TwoMappingsOfTheSameBytesAreReadButNotWritten) {
  Cell *first = map(MAP_SHARED);
  Cell *next = map(MAP_SHARED, nullptr, size);
  EXPECT_TRUE(step(first, next));
  Cell *again = map(MAP_SHARED);
  EXPECT_TRUE(step(next, again));
  EXPECT_FALSE(step(first + 1, again));
  EXPECT_EQ(hostReason(), "overlap");
  for (Cell *cells : {first, next, again})
    munmap(cells, size);
}

TEST_F(Mapped, ASystemVSegmentIsShared) {
  step(allocate(100));
  const int segment = shmget(IPC_PRIVATE, size, 0600);
  auto *cells = static_cast<Cell *>(shmat(segment, nullptr, 0));
  ASSERT_EQ(shmctl(segment, IPC_RMID, nullptr), 0);
  ASSERT_TRUE(step(cells));
  EXPECT_EQ(cells[9], 10);
  shmdt(cells);
}

TEST_F(Mapped, PagesThatAreClearedMovedOrProtectedHaveTheRightValues) {
  Cell *cells = map(plain);
  ASSERT_TRUE(step(cells));
  madvise(cells, size, MADV_DONTNEED);
  ASSERT_TRUE(step(cells));
  cells = static_cast<Cell *>(mremap(cells, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, map(plain)));
  EXPECT_EQ(cells[9], 10);
  ASSERT_TRUE(step(cells));
  mprotect(cells, size, PROT_READ);
  EXPECT_EQ(cells[9], 40);
  munmap(cells, size);
}

using Libraries = RuntimeTest;

TEST_F(Libraries, ABlockThatTheCLibraryMovesKeepsItsValues) {
  std::size_t capacity = 100 * sizeof(Cell);
  auto *line = static_cast<char *>(std::calloc(capacity, 1));
  ASSERT_TRUE(sweep(site, {{line}, 0, 0, {0, 99}}));
  std::string text(5000, 'x');
  std::FILE *stream = fmemopen(text.data(), text.size(), "r");
  ASSERT_EQ(getline(&line, &capacity, stream), 5000);
  std::fclose(stream);
  const Traffic traffic;
  looplift_read_all("test.c:1: all");
  EXPECT_EQ(traffic.down(), 0);
  EXPECT_EQ(line, text);
  std::free(line);
}

TEST_F(Libraries, ABlockThatTheCxxLibraryFreesIsForgotten) {
  std::pmr::memory_resource *heap = std::pmr::new_delete_resource();
  void *block = heap->allocate(100 * sizeof(Cell));
  ASSERT_TRUE(sweep(site, {{block}, 0, 0, {0, 99}}));
  heap->deallocate(block, 100 * sizeof(Cell));
  const Traffic traffic;
  looplift_read_all("test.c:1: all");
  EXPECT_EQ(traffic.down(), 0);
}

using Stacks = RuntimeTest;

TEST_F(Stacks, ASmallPartOfACallersFrameDoesNotStay) {
  Cell argument[8] = {};
  looplift_end_scope();
  looplift_begin_scope_in(argument);
  ASSERT_TRUE(sweep(site, {{argument}, 0, 0, {0, 7}}));
  EXPECT_EQ(argument[7], 8);
}

TEST_F(Stacks, TheArgumentsOfAThreadDoNotStay) {
  std::thread([&] {
    Cell argument[100] = {};
    looplift_begin_scope_in(argument);
    const Traffic traffic;
    EXPECT_TRUE(sweep(site, {{argument}, 0, 0, {0, 99}}));
    EXPECT_GT(traffic.down(), 0);
    EXPECT_EQ(argument[99], 100);
    looplift_end_scope();
  }).join();
}

TEST_F(Stacks, TheLocalsOfAFiberDoNotStay) {
  static Site *at;
  static Cell last;
  at = &site;
  std::vector<char> stack(1 << 20);
  ucontext_t caller;
  ucontext_t fiber;
  getcontext(&fiber);
  fiber.uc_stack = {stack.data(), 0, stack.size()};
  fiber.uc_link = &caller;
  const auto body = +[] {
    Cell local[100] = {};
    last = sweep(*at, {{local}, 0, 0, {0, 99}}) ? local[99] : 0;
  };
  makecontext(&fiber, body, 0);
  swapcontext(&caller, &fiber);
  EXPECT_EQ(last, 100);
}

} // namespace
} // namespace sites
